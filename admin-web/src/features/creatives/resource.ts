import type { RowOf } from "@/api/resources";
import { defineResource } from "@/kit/resource";

export type Creative = RowOf<"creatives">;

export const CREATIVES = defineResource({
  name: "creatives",
  noun: "creative",
  read: "campaigns:read",
  write: "campaigns:write",
  label: (creative) => creative.name,
  detail: (creative) => creative.campaign_name,
  link: (creative) => `/campaigns/${creative.campaign_id}/creatives?edit=${creative.id}`,
});

export const figuresLink = (id: string) => `/creatives/${id}/figures`;
