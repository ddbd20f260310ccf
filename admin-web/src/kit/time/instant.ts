import { TZDate } from "@date-fns/tz";

/** The moment at which a clock in `zone` shows `2026-03-01T14:05`, or midnight for a date alone. */
export function instantOf(clock: string, zone: string) {
  const [year = 0, month = 1, day = 1, hour = 0, minute = 0] = clock.split(/\D/).map(Number);
  return new Date(new TZDate(year, month - 1, day, hour, minute, zone).getTime()).toISOString();
}
