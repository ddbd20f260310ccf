import type { RowOf } from "@/api/resources";
import { defineResource } from "@/kit/resource";

export type Rule = RowOf<"outgoing-rules">;
export type Postback = RowOf<"outgoing-postbacks">;

export const OUTGOING_RULES = defineResource({
  name: "outgoing-rules",
  noun: "rule",
  read: "outgoing:read",
  write: "outgoing:write",
  label: (rule) => rule.name,
  link: (rule) => `/outgoing?edit=${rule.id}`,
});

export const OUTGOING_POSTBACKS = defineResource({
  name: "outgoing-postbacks",
  noun: "postback",
  read: "subscribers:read",
  write: "outgoing:write",
  label: (postback) => `${postback.rule_name} ${postback.traffic_click_id}`.trim(),
  link: (postback) => `/outgoing/log?postback=${postback.id}`,
});
