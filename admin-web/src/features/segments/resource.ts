import { defineResource } from "@/kit/resource";

export const SEGMENTS = defineResource({
  name: "segments",
  noun: "segment",
  read: "campaigns:read",
  write: "campaigns:write",
  label: (segment) => segment.name,
  link: (segment) => `/segments?edit=${segment.id}`,
});
