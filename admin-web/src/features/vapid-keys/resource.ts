import { defineResource } from "@/kit/resource";

export const VAPID_KEYS = defineResource({
  name: "vapid-keys",
  noun: "VAPID key",
  read: "vapid_keys:read",
  write: "vapid_keys:write",
  label: (key) => key.name,
  link: (key) => `/vapid-keys?edit=${key.id}`,
});
