import { lazy, Suspense } from "react";
import type { TimeChartProps } from "@/kit/charts/time-chart";
import { counted, formatCompact, formatPrice, formatShare } from "@/kit/format";
import { Skeleton } from "@/kit/states";
import { Card } from "@/kit/ui/card";
import { paybackOf } from "./columns";
import { numberOf, type CohortDay, type Cohorts } from "./query";

const TimeChart = lazy(() => import("@/kit/charts/time-chart"));

interface Line {
  name: string;
  of: (day: CohortDay) => string | number | null;
  reference?: boolean;
}

export function Curves({ cohorts: { curve, totals } }: { cohorts: Cohorts }) {
  const lines: Line[] = [
    { name: "LTV", of: (day) => day.ltv },
    ...(Number(totals.publisher_earnings)
      ? [{ name: "After publishers", of: (day: CohortDay) => day.worth }]
      : []),
    { name: "Cost per subscriber", of: (day) => day.cost_per_subscriber, reference: true },
  ];
  // A day that nobody has finished would end the curve on a dip.
  const days = curve.length > 2 ? curve.filter((day) => !day.running) : curve;
  const payback = Number(totals.cost) > 0 && (
    <span className="text-xs">
      <span className="text-muted-foreground">Payback:</span>{" "}
      <span className="font-semibold">{paybackOf(totals)}</span>
    </span>
  );
  return (
    <div className="grid grid-cols-1 gap-3 xl:grid-cols-3">
      <Card title="Cumulative LTV against acquisition cost" actions={payback} className="gap-1 xl:col-span-2">
        <Curve
          label="Revenue and cost per subscriber, by day"
          days={days}
          lines={lines}
          format={formatPrice}
          formatTick={formatCompact}
        />
      </Card>
      <Card title="Unsubscribe curve" className="gap-1">
        <Curve
          label="The share that has left, by day"
          days={days}
          lines={[{ name: "Unsubscribed", of: (day) => day.unsubscribe_rate }]}
          format={formatShare}
        />
      </Card>
    </div>
  );
}

type CurveProps = Omit<TimeChartProps, "points" | "series"> & { days: CohortDay[]; lines: Line[] };

function Curve({ days, lines, ...chart }: CurveProps) {
  const points = days.map((day) => ({
    tick: `Day ${day.day}`,
    values: lines.map((line) => numberOf(line.of(day))),
    captions: lines.map(({ name }, index) =>
      index ? name : `${name}, day ${day.day}, of ${counted(day.subscribers, "subscriber")}`,
    ),
  }));
  return (
    <>
      <p className="text-muted-foreground flex flex-wrap gap-x-3 text-xs">
        {lines.map(({ name, reference }, index) => (
          <span key={name} className="flex items-center gap-1.5">
            <span
              className={reference ? "w-4 border-t border-dashed border-current" : "h-0.5 w-4"}
              style={reference ? undefined : { background: `var(--chart-${index + 1})` }}
            />
            {name}
          </span>
        ))}
      </p>
      <div className="h-48">
        <Suspense fallback={<Skeleton className="h-full" />}>
          <TimeChart {...chart} points={points} series={lines} />
        </Suspense>
      </div>
    </>
  );
}
