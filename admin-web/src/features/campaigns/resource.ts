import type { RowOf } from "@/api/resources";
import { defineResource } from "@/kit/resource";

export type Campaign = RowOf<"campaigns">;

export const CAMPAIGNS = defineResource({
  name: "campaigns",
  noun: "campaign",
  read: "campaigns:read",
  write: "campaigns:write",
  label: (campaign) => campaign.name,
  detail: (campaign) => campaign.status,
  link: (campaign) => `/campaigns/${campaign.id}`,
});

export const hasCaps = ({ caps }: Campaign) =>
  Object.values(caps).some((cap) => (typeof cap === "number" ? cap : Object.values(cap).some(Boolean)));
