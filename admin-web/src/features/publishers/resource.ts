import { defineResource } from "@/kit/resource";

export const PUBLISHERS = defineResource({
  name: "publishers",
  noun: "publisher",
  read: "publishers:read",
  write: "publishers:write",
  label: (publisher) => publisher.name,
  link: (publisher) => `/publishers?edit=${publisher.id}`,
});
