/** Every time in the console is shown in one zone: the address's, else the user's, else the installation's. */
import { createContext, use, type ReactNode } from "react";
import { useSearchParams } from "react-router";
import { DASH } from "../format";
import { usePreferences } from "../preferences";

const Zone = createContext("UTC");
const formats = new Map<string, Intl.DateTimeFormat>();

function partsOf(moment: Date, timeZone: string) {
  const twoDigits = {
    month: "2-digit",
    day: "2-digit",
    hour: "2-digit",
    minute: "2-digit",
    second: "2-digit",
  } as const;
  // Making a format costs far more than using one.
  if (!formats.has(timeZone)) {
    formats.set(
      timeZone,
      new Intl.DateTimeFormat("en-US", { timeZone, hourCycle: "h23", year: "numeric", ...twoDigits }),
    );
  }
  return Object.fromEntries(
    formats
      .get(timeZone)!
      .formatToParts(moment)
      .map(({ type, value }) => [type, value]),
  );
}

/** What a clock in the zone shows, as `2026-03-01T14:05:09`. */
export function wallClock(moment: Date | string, zone: string) {
  const { year, month, day, hour, minute, second } = partsOf(new Date(moment), zone);
  return `${year?.padStart(4, "0")}-${month}-${day}T${hour}:${minute}:${second}`;
}

function isZone(name: string | null | undefined): name is string {
  try {
    return !!name && !!wallClock(new Date(), name);
  } catch {
    return false;
  }
}

export function ZoneProvider({ fallback, children }: { fallback: string; children: ReactNode }) {
  const [params] = useSearchParams();
  const preferred = usePreferences((preferences) => preferences.timezone);
  return <Zone value={[params.get("tz"), preferred, fallback].find(isZone) ?? "UTC"}>{children}</Zone>;
}

export const useZone = () => use(Zone);

const HALF_YEAR_MS = 182 * 86_400_000;
const dayFormat = new Intl.DateTimeFormat("en-US", { timeZone: "UTC", month: "short", day: "numeric" });

/** "Mar 1", from a text that starts with an ISO date. The year is added unless the date is near. */
export function formatDay(
  date: string,
  withYear = Math.abs(Date.parse(date.slice(0, 10)) - Date.now()) > HALF_YEAR_MS,
) {
  const day = dayFormat.format(new Date(date.slice(0, 10)));
  return withYear ? `${day}, ${date.slice(0, 4)}` : day;
}

export function Time({ at, seconds }: { at: string | null | undefined; seconds?: boolean }) {
  const zone = useZone();
  if (!at) return DASH;
  const clock = wallClock(at, zone);
  return (
    <time
      dateTime={at}
      title={`${clock.replace("T", " ")} ${zone}`}
      className="whitespace-nowrap tabular-nums"
    >
      {formatDay(clock)} <span className="text-muted-foreground">{clock.slice(11, seconds ? 19 : 16)}</span>
    </time>
  );
}
