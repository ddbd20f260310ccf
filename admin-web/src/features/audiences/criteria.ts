/** What an audience can be narrowed by. The form, the summary and the launch preview all read this. */
import type { Schemas } from "@/api/client";
import { PUBLISHERS } from "@/features/publishers/resource";
import { SEGMENTS } from "@/features/segments/resource";
import { SOURCES } from "@/features/sources/resource";
import { BROWSERS, DEVICES, PLATFORMS } from "@/features/subscribers/traits";
import { counted } from "@/kit/format";
import { ANY_TEXT, recordsOf } from "@/kit/pickers/choices";
import { COUNTRIES, LANGUAGES, TIME_ZONES } from "@/kit/pickers/standard-choices";

export type Filters = Schemas["AudienceFiltersView"];
export type Criteria = Schemas["Criteria"];
export type PastEvent = Schemas["PastEvent"];

export const LISTS = [
  { name: "segment_ids", label: "Segments", choices: recordsOf(SEGMENTS) },
  { name: "source_ids", label: "Sources", choices: recordsOf(SOURCES) },
  { name: "publisher_ids", label: "Publishers", choices: recordsOf(PUBLISHERS) },
  { name: "countries", label: "Countries", choices: COUNTRIES },
  { name: "regions", label: "Regions", choices: ANY_TEXT },
  { name: "cities", label: "Cities", choices: ANY_TEXT },
  { name: "timezones", label: "Time zones", choices: TIME_ZONES },
  { name: "languages", label: "Languages", choices: LANGUAGES },
  { name: "device_types", label: "Devices", choices: DEVICES },
  { name: "platforms", label: "Platforms", choices: PLATFORMS },
  { name: "browsers", label: "Browsers", choices: BROWSERS },
  { name: "channels", label: "Channels", choices: ANY_TEXT },
  { name: "subids", label: "Subids", choices: ANY_TEXT },
  ...([1, 2, 3, 4, 5] as const).map(
    (number) => ({ name: `token${number}`, label: `Token ${number}`, choices: ANY_TEXT }) as const,
  ),
] as const;

export const CRITERIA = [
  ...LISTS,
  { name: "age", label: "Subscription age" },
  { name: "subscribed", label: "Subscription date" },
  { name: "history", label: "Past pushes, clicks and conversions" },
] as const;

export type CriterionName = (typeof CRITERIA)[number]["name"];

export function isSet(criteria: Criteria, name: CriterionName) {
  if (name === "age") return (criteria.min_age_days ?? criteria.max_age_days ?? null) !== null;
  if (name === "subscribed") return !!(criteria.subscribed_from ?? criteria.subscribed_to);
  return !!criteria[name]?.length;
}

const NONE: Criteria = {
  ...Object.fromEntries(LISTS.map(({ name }) => [name, []])),
  min_age_days: null,
  max_age_days: null,
  subscribed_from: null,
  subscribed_to: null,
  history: [],
};

export const EVERYONE = { ...NONE, exclude: { ...NONE } };

export const EVENTS = { sent: "Was sent", shown: "Was shown", clicked: "Clicked", converted: "Converted" };

/** What an event counts, in the singular and the plural. */
export const unitsOf = (event: PastEvent["event"]) =>
  event === "converted" ? ["time", "times"] : ["push", "pushes"];

export const linkWordOf = (event: PastEvent["event"]) => (event === "converted" ? "in" : "of");

export const formatHours = (hours: number) =>
  hours % 24 || hours === 24 ? counted(hours, "hour") : counted(hours / 24, "day");

export function describePast({ event, at_least = 1, within_hours, this_campaign, campaign_ids }: PastEvent) {
  const campaigns = [
    this_campaign && "this campaign",
    campaign_ids?.length && counted(campaign_ids.length, "chosen campaign"),
  ].filter(Boolean);
  return [
    EVENTS[event],
    at_least > 1 ? `${at_least} or more ${unitsOf(event)[1]}` : event !== "converted" && "a push",
    campaigns.length && `${linkWordOf(event)} ${campaigns.join(" or ")}`,
    within_hours && `in the last ${formatHours(within_hours)}`,
  ]
    .filter(Boolean)
    .join(" ");
}
