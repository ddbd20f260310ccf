import type { QueryOf, RowOf } from "@/api/resources";
import { defineResource } from "@/kit/resource";
import { withParams } from "@/kit/url-state";

export type Postback = RowOf<"postbacks">;
export type Selection = Omit<NonNullable<QueryOf<"postbacks">>, "sort" | "limit" | "offset">;

export const POSTBACKS = defineResource({
  name: "postbacks",
  noun: "postback",
  read: "postbacks:read",
  label: (postback) => postback.external_id || postback.click_id || "postback",
  link: (postback) => `/postbacks?postback=${postback.id}`,
});

/** Opens it over the table of the current screen. */
export const openLink = (id: string) => withParams(location.search, { postback: id });
