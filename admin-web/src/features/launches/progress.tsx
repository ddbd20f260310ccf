import { useQuery } from "@tanstack/react-query";
import { readQuery } from "@/api/resources";
import { amountOf, Figure, formatMetric, metric, type MetricId } from "@/features/reports/metrics";
import { Meter } from "@/kit/charts/meter";
import { formatCount } from "@/kit/format";
import { isUnfinished, refreshSeconds, type Launch, type LaunchDetail } from "./resource";

const OUTCOMES: [MetricId, string][] = [
  ["success", "bg-(--chart-1)"],
  ["fail", "bg-bad"],
  ["invalid_endpoints", "bg-(--chart-4)"],
  ["unknown", "bg-(--chart-3)"],
  ["skipped", "bg-input"],
];

/** The launch with its live figures, which are missing for a moment at first. */
export function useLiveLaunch(launch: Launch): LaunchDetail {
  const { data } = useQuery({
    ...readQuery<LaunchDetail>(`launches/${launch.id}`),
    refetchInterval: ({ state }) => refreshSeconds(state.data ?? launch) * 1000,
  });
  return data ?? { metrics: null, temporal_url: null, ...launch };
}

export function Progress({ launch }: { launch: LaunchDetail }) {
  const { audience_total: total, metrics } = launch;
  const done = metrics?.enqueued;
  const percent = total && done !== undefined ? Math.floor((100 * done) / total) : undefined;
  const parts = OUTCOMES.map(([id, className]) => ({
    share: (amountOf(metrics, id) ?? 0) / (total || 1),
    className,
    title: `${metric(id).label}: ${formatMetric(metrics, id)}`,
  }));
  return (
    <div
      role="progressbar"
      aria-label={`Progress of launch #${launch.number}`}
      aria-valuenow={percent}
      className="min-w-0 space-y-1"
    >
      <p className="text-muted-foreground flex justify-between text-xs tabular-nums">
        <span>
          {total === null
            ? isUnfinished(launch)
              ? "Choosing the audience…"
              : "Ended before its audience was chosen"
            : total
              ? `${formatCount(done)} of ${formatCount(total)}`
              : "Nobody matched the audience"}
        </span>
        {percent !== undefined && <span className="text-foreground font-medium">{percent}%</span>}
      </p>
      <Meter parts={parts} />
    </div>
  );
}

export function Figures({
  launch,
  ids,
  className,
}: {
  launch: LaunchDetail;
  ids: MetricId[];
  className: string;
}) {
  return (
    <dl className={className}>
      {ids.map((id) => (
        <div key={id} title={metric(id).help}>
          <dt className="text-muted-foreground text-xs">{metric(id).label}</dt>
          <dd className="font-semibold tabular-nums">
            <Figure figures={launch.metrics} id={id} />
          </dd>
        </div>
      ))}
    </dl>
  );
}
