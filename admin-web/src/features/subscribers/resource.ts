import { defineResource } from "@/kit/resource";

export const SUBSCRIBERS = defineResource({
  name: "subscribers",
  noun: "subscriber",
  read: "subscribers:read",
  label: (subscriber) => subscriber.id.slice(0, 8),
  link: (subscriber) => `/subscribers/${subscriber.id}`,
});
