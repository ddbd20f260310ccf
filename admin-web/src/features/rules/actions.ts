import { FlaskConical, RotateCw, Undo2 } from "lucide-react";
import { call } from "@/api/client";
import { refreshAll } from "@/api/query-client";
import type { Action } from "@/kit/actions/action";
import { ACTIVATE, deleteAction, PAUSE, statusActions } from "@/kit/resource";
import { toast } from "@/kit/ui/toasts";
import { FIRINGS, RULES, type Firing, type Rule } from "./resource";

export const STATUS_ACTIONS = statusActions(RULES, [
  {
    ...ACTIVATE,
    consequence: "From its next check, within a minute, it acts on whatever meets its conditions now.",
  },
  { to: "dry_run", label: "Switch to dry run", icon: FlaskConical, done: "It only records what it would do" },
  { ...PAUSE, from: ["active", "dry_run"] },
]).map((action) => ({ ...action, destructive: false }));

export const CHECK_NOW: Action<Rule> = {
  label: "Check now",
  icon: RotateCw,
  permission: RULES.write,
  when: (rule) => rule.status !== "paused",
  async run(rule) {
    const { firing_count } = await call<Rule>("POST", `${RULES.name}/${rule.id}/check`);
    toast(firing_count > rule.firing_count ? "Checked, and it fired" : "Checked. Nothing new fired.");
    await refreshAll();
  },
};

export const DELETE_RULE = deleteAction(RULES, "What it has done stays, and so does the record of it.");

export const UNDO: Action<Firing> = {
  label: "Undo",
  icon: Undo2,
  permission: FIRINGS.write,
  when: (firing) => firing.status === "applied",
  run: (firing) => call("POST", `${FIRINGS.name}/${firing.id}/undo`),
  done: "Undone. No rule will do it again for at least a day.",
};
