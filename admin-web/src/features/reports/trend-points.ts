import { instantOf } from "@/kit/time/instant";
import { addDays, lengthOf, type Days } from "@/kit/time/range";
import { formatDay, wallClock } from "@/kit/time/zone";
import type { ReportRow } from "./dimensions";
import { amountOf, metric, type MetricId } from "./metrics";

export type Step = "day" | "hour";

const HOUR_MS = 3_600_000;

/** Every day or hour of the range. A report leaves out those in which nothing happened. */
export function seriesOf(rows: ReportRow[], id: MetricId, days: Days, step: Step, zone: string) {
  const byMoment = new Map(rows.map((row) => [Date.parse(row[step] ?? ""), row]));
  const now = wallClock(new Date(), zone);
  return slotsOf(days, step, zone).map(({ moment, clock }) => {
    const row = byMoment.get(moment);
    const time = clock.slice(11, 16);
    return {
      tick: time && (time !== "00:00" || days.from === days.to) ? time : formatDay(clock, false),
      caption: `${formatDay(clock)} ${time}`,
      value: row ? amountOf(row, id) : clock > now || metric(id).ratio ? null : 0,
    };
  });
}

function slotsOf(days: Days, step: Step, zone: string) {
  if (step === "day") {
    return Array.from({ length: lengthOf(days) }, (_, n) => addDays(days.from, n)).map((clock) => ({
      moment: Date.parse(clock),
      clock,
    }));
  }
  const start = Date.parse(instantOf(days.from, zone));
  const end = Date.parse(instantOf(addDays(days.to, 1), zone));
  return Array.from({ length: Math.ceil((end - start) / HOUR_MS) }, (_, n) => start + n * HOUR_MS).map(
    (moment) => ({
      moment,
      clock: wallClock(new Date(moment), zone),
    }),
  );
}
