/** A range of whole days. In the address it is `range=7d` or `range=2026-03-01..2026-03-07`, with `tz`. */
import { usePreferences } from "../preferences";
import { useUrlState } from "../url-state";
import { formatDay, useZone, wallClock } from "./zone";

/** ISO dates. Both days are included. */
export interface Days {
  from: string;
  to: string;
}

const DAY_MS = 86_400_000;

export const addDays = (date: string, days: number) =>
  new Date(Date.parse(date) + days * DAY_MS).toISOString().slice(0, 10);

export const lengthOf = ({ from, to }: Days) => (Date.parse(to) - Date.parse(from)) / DAY_MS + 1;

const last = (days: number) => (today: string) => ({ from: addDays(today, 1 - days), to: today });
const monthOf = (date: string) => ({ from: `${date.slice(0, 8)}01`, to: date });

export const PRESETS = [
  { key: "today", label: "Today", days: last(1) },
  { key: "yesterday", label: "Yesterday", days: (today: string) => last(1)(addDays(today, -1)) },
  { key: "7d", label: "Last 7 days", days: last(7) },
  { key: "14d", label: "Last 14 days", days: last(14) },
  { key: "30d", label: "Last 30 days", days: last(30) },
  { key: "60d", label: "Last 60 days", days: last(60) },
  { key: "90d", label: "Last 90 days", days: last(90) },
  { key: "month", label: "This month", days: monthOf },
  {
    key: "last-month",
    label: "Last month",
    days: (today: string) => monthOf(addDays(monthOf(today).from, -1)),
  },
];

function resolve(key: string, today: string): Days & { key: string; label: string } {
  const preset = PRESETS.find((one) => one.key === key);
  if (preset) return { key, label: preset.label, ...preset.days(today) };
  const [, from = "", to = ""] = /^(20\d\d-\d\d-\d\d)\.\.(20\d\d-\d\d-\d\d)$/.exec(key) ?? [];
  if (!(lengthOf({ from, to }) >= 1)) return resolve("7d", today);
  return { key, from, to, label: from === to ? formatDay(from) : `${formatDay(from)} – ${formatDay(to)}` };
}

export function useRange() {
  const [params, change] = useUrlState();
  const timezone = useZone();
  const preferred = usePreferences((preferences) => preferences.range);
  const today = wallClock(new Date(), timezone).slice(0, 10);
  const range = resolve(params.get("range") ?? preferred, today);

  function choose(key: string, zone?: string) {
    usePreferences.setState(zone ? { timezone: zone } : { range: key });
    change({ range: key, tz: zone ?? timezone, page: undefined });
  }
  return { ...range, timezone, today, choose };
}

export type Range = ReturnType<typeof useRange>;

/** As many days, ending where `days` begins. */
export const before = (days: Days): Days => ({
  from: addDays(days.from, -lengthOf(days)),
  to: addDays(days.from, -1),
});
