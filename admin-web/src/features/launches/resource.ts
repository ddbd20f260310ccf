import type { Schemas } from "@/api/client";
import type { RowOf } from "@/api/resources";
import { defineResource } from "@/kit/resource";

export type Launch = RowOf<"launches">;
export type LaunchDetail = Schemas["LaunchDetail"];

export const LAUNCHES = defineResource({
  name: "launches",
  noun: "launch",
  plural: "launches",
  read: "launches:read",
  label: (launch) => `#${launch.number} ${launch.campaign_name}`,
  detail: (launch) => launch.status,
  link: (launch) => `/launches/${launch.id}`,
});

export const UNFINISHED: Launch["status"][] = [
  "pending",
  "snapshotting",
  "sending",
  "paused",
  "retrying",
  "cancelling",
];

export const isUnfinished = (launch: Launch) => UNFINISHED.includes(launch.status);

/** Impressions and clicks keep arriving after a launch has ended. */
export const refreshSeconds = (launch: Launch) => (isUnfinished(launch) ? 1.5 : 10);
