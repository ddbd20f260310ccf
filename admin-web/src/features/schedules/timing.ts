import type { Schemas } from "@/api/client";
import { formatDuration, humanize } from "@/kit/format";
import { formatDay } from "@/kit/time/zone";

export type Timing = Schemas["Timing"];
export type WeeklySlot = Schemas["WeeklySlot"];

export const OWN_ZONES = "subscriber";
export const WEEKDAYS: WeeklySlot["days"] = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];

const DAY_NAMES: Record<string, string> = {
  [WEEKDAYS.join()]: "Every day",
  "mon,tue,wed,thu,fri": "Weekdays",
  "sat,sun": "Weekends",
};

export const describeDays = (days: string[]) => DAY_NAMES[days.join()] ?? days.map(humanize).join(", ");

export const formatLocal = (local: string) => `${formatDay(local)} at ${local.slice(11, 16)}`;

export const formatZone = (zone: string) =>
  zone === OWN_ZONES ? "Each subscriber’s own" : zone.replaceAll("_", " ");

export function describeTiming({ kind, starts_at, slots = [], every_minutes }: Timing) {
  if (kind === "once") return [`Once, on ${formatLocal(starts_at ?? "")}`];
  if (kind === "interval") return [`Every ${formatDuration((every_minutes ?? 0) * 60)}`];
  return slots.map(({ days, time }) => `${describeDays(days)} at ${time.slice(0, 5)}`);
}

export function describeZones(zones: string[]) {
  const places = zones.slice(0, 2).map((zone) => formatZone(zone.split("/").at(-1) ?? zone));
  return places.join(", ") + (zones.length > 2 ? ` and ${zones.length - 2} more` : "");
}
