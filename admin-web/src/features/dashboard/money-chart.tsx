import { Figure, metric, toneOf, withMarks, type MetricId } from "@/features/reports/metrics";
import { useReport, within } from "@/features/reports/query";
import { seriesOf } from "@/features/reports/trend-points";
import { BarChart, type Slot } from "@/kit/charts/bar-chart";
import { formatMoney } from "@/kit/format";
import { Loaded } from "@/kit/states";
import { lengthOf, useRange } from "@/kit/time/range";
import { Card } from "@/kit/ui/card";
import { cn } from "@/kit/ui/cn";

const BARS: { id: MetricId; className: string }[][] = [
  [{ id: "revenue", className: "bg-(--chart-1)" }],
  [
    { id: "cost", className: "bg-(--chart-3)" },
    { id: "publisher_earnings", className: "bg-(--chart-4)" },
  ],
];
const CHARTED: MetricId[] = [...BARS.flat().map(({ id }) => id), "profit"];
const FIGURES: MetricId[] = [
  "profit",
  "subscribed",
  "cost_per_subscriber",
  "sent",
  "clicks",
  "ctr",
  "conversions",
  "epc",
];

export function MoneyChart({ className }: { className?: string }) {
  const range = useRange();
  const step = lengthOf(range) > 2 ? "day" : "hour";
  const report = useReport({
    ...within(range),
    group_by: [step],
    metrics: withMarks([...CHARTED, ...FIGURES]),
    limit: 10_000,
  });
  const rows = report.isPlaceholderData ? [] : (report.data?.rows ?? []);
  const series = new Map(CHARTED.map((id) => [id, seriesOf(rows, id, range, step, range.timezone)]));
  const slots = (series.get("profit") ?? []).map(({ tick, caption }, index): Slot => {
    const amountOf = (id: MetricId) => series.get(id)?.[index]?.value ?? null;
    return {
      tick,
      bars: BARS.map((stack) => stack.map(({ id, className }) => ({ className, amount: amountOf(id) ?? 0 }))),
      details: (
        <>
          <p className="font-semibold">{caption}</p>
          {CHARTED.map((id) => (
            <p key={id} className="flex justify-between gap-4">
              <span className="text-muted-foreground">{metric(id).label}</span>
              <span className={cn("font-semibold tabular-nums", id === "profit" && toneOf(amountOf(id)))}>
                {formatMoney(amountOf(id))}
              </span>
            </p>
          ))}
        </>
      ),
    };
  });
  const legend = (
    <p className="text-muted-foreground flex gap-3 text-xs">
      {BARS.flat().map(({ id, className }) => (
        <span key={id} className="flex items-center gap-1.5">
          <span className={cn("size-2 rounded-xs", className)} />
          {metric(id).label}
        </span>
      ))}
    </p>
  );
  return (
    <Card title={`Revenue and spend: ${range.label}`} actions={legend} className={className}>
      <Loaded query={report} skeleton="h-56">
        {({ totals }) => (
          <>
            <div aria-busy={report.isPlaceholderData} className="relative min-h-44 flex-1">
              <div className="absolute inset-0">
                <BarChart label={`Revenue, spend and publisher earnings by ${step}`} slots={slots} />
              </div>
            </div>
            <dl className="grid grid-cols-3 justify-between gap-x-3 gap-y-2 border-t pt-3 sm:flex sm:flex-wrap">
              {FIGURES.map((id) => (
                <div key={id} title={metric(id).help}>
                  <dt className="text-muted-foreground truncate text-xs">{metric(id).label}</dt>
                  <dd className="font-semibold tabular-nums">
                    <Figure figures={totals} id={id} />
                  </dd>
                </div>
              ))}
            </dl>
          </>
        )}
      </Loaded>
    </Card>
  );
}
