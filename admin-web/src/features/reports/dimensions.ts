/** What a report can be grouped by. */
import type { Schemas } from "@/api/client";
import { countryName, humanize } from "@/kit/format";
import { formatDay } from "@/kit/time/zone";
import type { ReportQuery } from "./query";

/** A row has only the groupings and metrics that were asked for. */
export type ReportRow = Partial<Schemas["ReportRow"]>;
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

type Key = Exclude<DimensionId & keyof ReportRow, "weekday" | "hour_of_day">;

const weekday = new Intl.DateTimeFormat("en-US", { timeZone: "UTC", weekday: "short" });
const month = new Intl.DateTimeFormat("en-US", { timeZone: "UTC", month: "long", year: "numeric" });
const WEEKDAYS = ["", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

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
  plain("week", "Week", (monday) => `Week of ${formatDay(monday)}`),
  plain("month", "Month", (first) => month.format(new Date(first))),
  {
    id: "weekday",
    label: "Day of the week",
    key: "weekday",
    text: (row) => WEEKDAYS[row.weekday ?? 0] ?? "",
  },
  {
    id: "hour_of_day",
    label: "Hour of the day",
    key: "hour_of_day",
    text: (row) => `${String(row.hour_of_day).padStart(2, "0")}:00`,
  },
  named("campaign", "/campaigns/"),
  named("creative", "/creatives?edit="),
  named("launch", "/launches/"),
  named("source", "/sources/"),
  named("publisher", "/publishers?edit="),
  { ...named("postback_config", "/postback-configs/"), label: "Affiliate network" },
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

export const isTime = ({ id }: Dimension) => ["day", "hour", "week", "month"].includes(id);

export const isRecurring = ({ id }: Dimension) => id === "weekday" || id === "hour_of_day";

/** The fields of an export that stand for the grouping. */
export const fieldsOf = ({ id, key, link }: Dimension) => (link ? [key, `${id}_name`] : [key]);
