import { Meter } from "@/kit/charts/meter";
import { formatRate, formatShare } from "@/kit/format";
import { Loaded } from "@/kit/states";
import { useRange } from "@/kit/time/range";
import { Card } from "@/kit/ui/card";
import { formatMetric, metric, type Metrics } from "./metrics";
import { useReport, within, type Scope } from "./query";

const STEPS = ["enqueued", "sent", "success", "impressions", "clicks"] as const;
const LOSSES = ["skipped", "fail", "invalid_endpoints", "unknown"] as const;

export function Funnel({ scope }: { scope?: Scope }) {
  return (
    <Card title="Delivery funnel">
      <Loaded query={useReport({ ...scope, ...within(useRange()) })} skeleton="h-60">
        {({ totals }) => <Steps totals={totals} />}
      </Loaded>
    </Card>
  );
}

function Steps({ totals }: { totals: Metrics }) {
  const widest = Math.max(...STEPS.map((id) => totals[id]));
  return (
    <>
      <ol className="grid flex-1 content-between gap-2.5">
        {STEPS.map((id, index) => {
          const above = STEPS[index - 1];
          const format = id === "clicks" ? formatRate : formatShare;
          return (
            <li key={id} className="space-y-1">
              <p className="flex items-baseline gap-2 tabular-nums">
                <span title={metric(id).help} className="mr-auto">
                  {metric(id).label}
                </span>
                {above && (
                  <span
                    title={`Of ${metric(above).label.toLowerCase()}`}
                    className="text-muted-foreground text-xs"
                  >
                    {format(totals[id] / totals[above])}
                  </span>
                )}
                <span className="min-w-14 text-right font-semibold">{formatMetric(totals, id)}</span>
              </p>
              <Meter parts={[{ share: totals[id] / widest, className: "bg-(--chart-1)" }]} />
            </li>
          );
        })}
      </ol>
      <dl className="flex justify-between gap-2 border-t pt-3">
        {LOSSES.map((id) => (
          <div key={id} title={metric(id).help}>
            <dt className="text-muted-foreground text-xs">{metric(id).label}</dt>
            <dd className="font-semibold tabular-nums">{formatMetric(totals, id)}</dd>
          </div>
        ))}
      </dl>
    </>
  );
}
