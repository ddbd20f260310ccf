import type { RowOf } from "@/api/resources";
import { defineResource } from "@/kit/resource";

export type Provider = RowOf<"creative-provider-configs">;

export const PROVIDER_TYPES = { json: "JSON API", rss: "RSS or Atom", taboola: "Taboola items" };

export const PROVIDERS = defineResource({
  name: "creative-provider-configs",
  noun: "provider",
  read: "campaigns:read",
  write: "campaigns:write",
  label: (provider) => provider.name,
  detail: (provider) => provider.host,
  link: (provider) => `/creative-provider-configs/${provider.id}`,
});
