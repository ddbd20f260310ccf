import { lazy, Suspense, useState } from "react";
import { useReportingCurrency } from "@/features/currencies/money";
import { formatCompact, formatMoney } from "@/kit/format";
import { DIMMED_WHILE_BUSY, Failure, Skeleton } from "@/kit/states";
import { lengthOf, useRange } from "@/kit/time/range";
import { SURFACE } from "@/kit/ui/card";
import { cn } from "@/kit/ui/cn";
import { Segmented } from "@/kit/ui/segmented";
import { useUrlState } from "@/kit/url-state";
import { Change } from "./change";
import { Figure, metric, withMarks, type MetricId } from "./metrics";
import { earlierPart, useReport, within, type Scope } from "./query";
import { seriesOf, type Step } from "./trend-points";

const TimeChart = lazy(() => import("@/kit/charts/time-chart"));

const MOST_DAYS_BY_HOUR = 31;
const MOST_ROWS = 10_000;
const STEPS = [
  { value: "hour", label: "Hourly" },
  { value: "day", label: "Daily" },
] as const;

interface TrendsProps {
  metrics: [MetricId, ...MetricId[]];
  scope?: Scope;
  className?: string;
}

/** A tile for each metric, against the period before, and a chart of the chosen one. */
export function Trends({ metrics, scope, className }: TrendsProps) {
  const range = useRange();
  const currency = useReportingCurrency();
  const [params, change] = useUrlState();
  const [chosenStep, setStep] = useState<Step>();
  const charted = metrics.find((id) => id === params.get("chart")) ?? metrics[0];
  const length = lengthOf(range);
  const step = length > MOST_DAYS_BY_HOUR ? "day" : (chosenStep ?? (length > 2 ? "day" : "hour"));
  const earlierDays = earlierPart(range, range.today);
  const unfinished = range.to >= range.today;

  const query = {
    ...scope,
    ...within(range),
    group_by: [step],
    metrics: withMarks(metrics),
    limit: MOST_ROWS,
  };
  const current = useReport(query);
  const earlier = useReport({ ...query, ...earlierDays });

  const { label, format, ratio } = metric(charted);
  const past = seriesOf(earlier.data?.rows ?? [], charted, earlierDays, step, range.timezone);
  const compared = !!earlier.data?.total && !earlier.isPlaceholderData;
  const points = seriesOf(current.data?.rows ?? [], charted, range, step, range.timezone).map(
    (slot, index) => {
      const reached = compared && (slot.value !== null || ratio);
      const slots = reached && past[index] ? [slot, past[index]] : [slot];
      return {
        tick: slot.tick,
        values: slots.map((one) => one.value),
        captions: slots.map((one) => one.caption),
      };
    },
  );

  return (
    <section
      aria-label="Trends"
      aria-busy={current.isLoading || current.isPlaceholderData}
      className={cn(SURFACE, DIMMED_WHILE_BUSY, "flex flex-col overflow-hidden", className)}
    >
      <div className="-mr-px flex flex-wrap">
        {metrics.map((id) => (
          <button
            key={id}
            type="button"
            title={metric(id).help}
            aria-pressed={id === charted}
            onClick={() => change({ chart: id })}
            className={cn(
              "grow basis-28 border-r border-b px-3 py-2.5 text-left -outline-offset-2 md:px-4",
              id === charted ? "shadow-[inset_0_-2px_var(--color-primary)]" : "bg-hover hover:bg-card",
            )}
          >
            <span className="text-muted-foreground block truncate text-xs font-medium">
              {metric(id).label}
              {metric(id).format === formatMoney && <span className="font-normal"> {currency}</span>}
            </span>
            <span className="block text-lg/7 whitespace-nowrap font-semibold tracking-tight tabular-nums md:text-xl/8">
              <Figure figures={current.data?.totals} id={id} />
            </span>
            <Change id={id} now={current.data?.totals} then={earlier.data?.totals} />
          </button>
        ))}
      </div>
      <div className="text-muted-foreground flex min-h-10 items-center gap-3 px-3 pt-2 text-xs md:px-4">
        <span className="text-foreground font-medium">{label}</span>
        {compared && (
          <span className="flex min-w-0 items-center gap-1.5">
            <span className="w-4 shrink-0 border-t border-dashed border-current" />
            <span className="truncate">
              {length === 1 ? "The day before" : `The ${length} days before`}
              {unfinished && ", up to the same time"}
            </span>
          </span>
        )}
        {length <= MOST_DAYS_BY_HOUR && length > 1 && (
          <span className="ml-auto shrink-0">
            <Segmented label="Chart step" options={STEPS} value={step} onChange={setStep} />
          </span>
        )}
      </div>
      <div className="relative min-h-52 flex-1">
        <div className="absolute inset-2">
          {current.error && !current.data ? (
            <Failure error={current.error} retry={current.refetch} />
          ) : current.data?.total === 0 ? (
            <p className="text-muted-foreground grid h-full place-items-center">
              Nothing happened in this range. Try a longer one.
            </p>
          ) : (
            <Suspense fallback={<Skeleton className="h-full" />}>
              <TimeChart
                label={`${label} by ${step}`}
                points={current.data && !current.isPlaceholderData ? points : []}
                series={[{ name: label }, { name: "Before", reference: true }]}
                format={format}
                formatTick={ratio ? format : formatCompact}
              />
            </Suspense>
          )}
        </div>
      </div>
    </section>
  );
}
