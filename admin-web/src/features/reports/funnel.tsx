import { Meter } from "@/kit/charts/meter";
import { formatRate, formatShare } from "@/kit/format";
import { Loaded } from "@/kit/states";
import { useRange } from "@/kit/time/range";
import { Card } from "@/kit/ui/card";
import { formatMetric, metric, type Metrics } from "./metrics";
import { useReport, within, type Scope } from "./query";

const FUNNELS = {
  delivery: {
    title: "Delivery funnel",
    steps: ["enqueued", "sent", "success", "impressions", "clicks"],
    losses: ["skipped", "fail", "invalid_endpoints", "unknown"],
  },
  optIn: {
    title: "Opt-in funnel",
    steps: ["visits", "prompt_shown", "permission_accepted", "subscribed"],
    losses: ["unsupported", "permission_denied", "unsubscribed"],
  },
} as const;

type Kind = keyof typeof FUNNELS;

export function Funnel({ scope, kind = "delivery" }: { scope?: Scope; kind?: Kind }) {
  return (
    <Card title={FUNNELS[kind].title}>
      <Loaded query={useReport({ ...scope, ...within(useRange()) })} skeleton="h-60">
        {({ totals }) => <Steps totals={totals} kind={kind} />}
      </Loaded>
    </Card>
  );
}

function Steps({ totals, kind }: { totals: Metrics; kind: Kind }) {
  const { steps, losses } = FUNNELS[kind];
  const widest = Math.max(...steps.map((id) => totals[id]));
  return (
    <>
      <ol className="grid flex-1 content-between gap-2.5">
        {steps.map((id, index) => {
          const above = steps[index - 1];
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
        {losses.map((id) => (
          <div key={id} title={metric(id).help}>
            <dt className="text-muted-foreground text-xs">{metric(id).label}</dt>
            <dd className="font-semibold tabular-nums">{formatMetric(totals, id)}</dd>
          </div>
        ))}
      </dl>
    </>
  );
}
