/** What a report can be grouped by. */
import type { Schemas } from "@/api/client";
import { countryName, humanize } from "@/kit/format";
import { formatDay } from "@/kit/time/zone";
import type { ReportQuery } from "./query";

export type ReportRow = Schemas["ReportRow"];
export type DimensionId = NonNullable<ReportQuery["group_by"]>[number];

export interface Dimension {
  id: DimensionId;
  label: string;
  /** The row's field that holds the value, and the filter that takes it. */
  key: keyof ReportRow;
  /** Empty where the facts have no such value. */
  text: (row: ReportRow) => string;
  /** The record's own screen. */
  link?: (row: ReportRow) => string;
}

type Key = DimensionId & keyof ReportRow;

const weekday = new Intl.DateTimeFormat("en-US", { timeZone: "UTC", weekday: "short" });

const plain = (id: Key, label: string, show = (value: string) => value): Dimension => ({
  id,
  label,
  key: id,
  text: (row) => (row[id] ? show(row[id]) : ""),
});

const named = (
  id: "campaign" | "creative" | "launch" | "source" | "publisher" | "postback_config",
  path: string,
): Dimension => ({
  id,
  label: humanize(id),
  key: `${id}_id`,
  text: (row) => row[`${id}_name`] ?? (row[`${id}_id`] ? "Deleted" : ""),
  link: (row) => `${path}${row[`${id}_id`]}`,
});

export const DIMENSIONS: Dimension[] = [
  plain("day", "Day", (day) => `${weekday.format(new Date(day))}, ${formatDay(day)}`),
  plain("hour", "Hour", (hour) => `${formatDay(hour)}, ${hour.slice(11, 16)}`),
  named("campaign", "/campaigns/"),
  named("creative", "/creatives?edit="),
  named("launch", "/launches/"),
  named("source", "/sources/"),
  named("publisher", "/publishers?edit="),
  named("postback_config", "/postback-configs/"),
  plain("country", "Country", countryName),
  plain("device", "Device", humanize),
  plain("platform", "Platform", humanize),
  plain("browser", "Browser", humanize),
  plain("provider", "Push service", humanize),
  plain("channel", "Channel"),
  plain("subid", "Subid"),
  plain("reason", "Reason", humanize),
  plain("event", "Event"),
  ...([1, 2, 3, 4, 5] as const).map((number) => plain(`token${number}`, `Token ${number}`)),
];

export const dimension = (id: string) => DIMENSIONS.find((one) => one.id === id);

export const isTime = ({ id }: Dimension) => id === "day" || id === "hour";
