import { Square } from "lucide-react";
import { answer, api } from "@/api/client";
import type { RowOf } from "@/api/resources";
import type { Permission } from "@/api/session";
import type { Action } from "@/kit/actions/action";
import { defineResource } from "@/kit/resource";

export type Job = RowOf<"replay-jobs">;
export type Kind = Job["kind"];

export const JOBS = defineResource({
  name: "replay-jobs",
  noun: "replay job",
  read: "launches:read",
  write: "postbacks:reprocess",
  label: (job) => job.summary,
  link: (job) => `/replay-jobs?open=${job.id}`,
});

export const KINDS: Record<Kind, { label: string; unit: string; permission: Permission; about: string }> = {
  requeue: {
    label: "Requeue failed pushes",
    unit: "subscriber",
    permission: "launches:operate",
    about: "Sends a launch’s failed and dead-lettered pushes again. One that arrived is never repeated.",
  },
  audience: {
    label: "Rebuild a launch’s audience",
    unit: "subscriber",
    permission: "launches:operate",
    about: "Selects the audience by the campaign’s present filters, and pushes to those not yet tried.",
  },
  postbacks: {
    label: "Replay postbacks",
    unit: "postback",
    permission: "postbacks:reprocess",
    about: "Reads stored postbacks again by today’s mappings. Nothing is counted twice.",
  },
  aggregates: {
    label: "Rebuild aggregates",
    unit: "day",
    permission: "launches:operate",
    about: "Sums the raw events up afresh. Reports stay complete meanwhile.",
  },
  invalidations: {
    label: "Deactivate gone subscribers",
    unit: "subscriber",
    permission: "subscribers:import",
    about: "Goes through the push services’ 404 and 410 answers again, for subscribers who are still active.",
  },
  reactivation: {
    label: "Reverse a deactivation",
    unit: "subscriber",
    permission: "subscribers:import",
    about: "Makes invalid or retired subscribers active again. Nobody who unsubscribed comes back.",
  },
};

/** Opens the form for a job on this launch. */
export const replayLink = (kind: Kind, launchId: string) =>
  `/replay-jobs?edit=new&job=${kind}&launch=${launchId}`;

export const CANCEL_ACTIONS = Object.entries(KINDS).map(([kind, { permission }]): Action<Job> => ({
  label: "Cancel",
  icon: Square,
  permission,
  destructive: true,
  when: (job) => job.kind === kind && (job.status === "pending" || job.status === "running"),
  confirm: () => ({
    title: "Cancel this job?",
    consequence: "What it has done stays done. A new job with the same choices does the rest.",
    button: "Cancel the job",
  }),
  run: (job) => answer(api.POST("/api/v1/replay-jobs/{id}/cancel", { params: { path: { id: job.id } } })),
  done: "The job is stopping",
}));
