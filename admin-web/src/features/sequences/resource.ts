import { Play } from "lucide-react";
import type { RowOf } from "@/api/resources";
import { archive, defineResource, editLink, PAUSE, statusActions } from "@/kit/resource";

export type Sequence = RowOf<"sequences">;
export type Step = RowOf<"sequence-steps">;

export const SEQUENCES = defineResource({
  name: "sequences",
  noun: "sequence",
  read: "campaigns:read",
  write: "launches:operate",
  label: (sequence) => sequence.name,
  detail: (sequence) => sequence.status,
  link: (sequence) => `/sequences/${sequence.id}`,
});

export const STEPS = defineResource({
  name: "sequence-steps",
  noun: "step",
  read: "campaigns:read",
  write: "launches:operate",
  label: (step) => step.name,
  link: (step) => editLink(step.id),
});

export const SWITCH_ACTIONS = statusActions(SEQUENCES, [
  { to: "active", label: "Switch on", icon: Play, done: "It is on, for those who subscribe from now" },
  PAUSE,
]);
export const ARCHIVE_ACTIONS = statusActions(SEQUENCES, [
  archive("No further step is sent. The figures stay, and it can be switched on again."),
]);
