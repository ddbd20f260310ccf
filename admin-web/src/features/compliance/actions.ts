import { BellOff } from "lucide-react";
import { call } from "@/api/client";
import type { Action } from "@/kit/actions/action";

export const SUPPRESS: Action<{ id: string }> = {
  label: "Suppress",
  icon: BellOff,
  permission: "campaigns:write",
  confirm: () => ({
    title: "Suppress this subscriber?",
    consequence: "No campaign reaches them until you take them off the list, under Compliance.",
    button: "Suppress",
  }),
  run: ({ id }) => call("POST", "suppressions/bulk", { body: { kind: "subscriber", values: [id] } }),
  done: "Suppressed",
};
