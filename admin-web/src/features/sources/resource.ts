import type { RowOf } from "@/api/resources";
import { ACTIVATE, archive, defineResource, PAUSE, statusActions } from "@/kit/resource";

export type Source = RowOf<"sources">;

export const SOURCES = defineResource({
  name: "sources",
  noun: "source",
  read: "sources:read",
  write: "sources:write",
  label: (source) => source.name,
  detail: (source) => source.publisher_name,
  link: (source) => `/sources/${source.id}`,
});

export const SOURCE_STATUS_ACTIONS = statusActions(SOURCES, [
  ACTIVATE,
  {
    ...PAUSE,
    consequence:
      "Nobody new is asked to subscribe. Existing subscribers go on receiving. Spend at the ad network goes on too: stop any traffic that you buy for this source there.",
  },
  archive(
    "An archived source takes no new subscribers, and launches leave out those it has. Nothing is deleted, and you can activate it again.",
  ),
]);
