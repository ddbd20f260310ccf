import { defineResource } from "@/kit/resource";

export const USERS = defineResource({
  name: "users",
  noun: "user",
  read: "users:manage",
  write: "users:manage",
  label: (user) => user.email,
  detail: (user) => user.role,
  link: (user) => `/users?q=${encodeURIComponent(user.email)}`,
});
