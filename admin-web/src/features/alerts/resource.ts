import type { RowOf } from "@/api/resources";
import { defineResource } from "@/kit/resource";

export type Subscription = RowOf<"alert-subscriptions">;
export type Message = RowOf<"alert-messages">;

export const SUBSCRIPTIONS = defineResource({
  name: "alert-subscriptions",
  noun: "subscription",
  read: "reports:read",
  write: "autopilot:write",
  label: (subscription) => subscription.name,
  link: (subscription) => `/alerts/subscriptions?edit=${subscription.id}`,
});

export const MESSAGES = defineResource({
  name: "alert-messages",
  noun: "message",
  read: "reports:read",
  label: (message) => message.title,
  link: (message) => `/alerts/messages?id=${message.id}`,
});

export const TOPICS = [
  { value: "alerts", label: "Alerts", detail: "Raised and cleared" },
  { value: "actions", label: "Actions", detail: "Pauses, blocks and cap changes" },
  { value: "problems", label: "Held-up rules", detail: "Stale or missing data" },
  { value: "dry_runs", label: "Dry runs", detail: "What a rule would have done" },
];
