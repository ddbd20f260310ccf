import { ExternalLink } from "lucide-react";
import type { MetricId } from "@/features/reports/metrics";
import { ActionButtons } from "@/kit/actions/action-buttons";
import { formatDuration } from "@/kit/format";
import { Notice } from "@/kit/states";
import { Time } from "@/kit/time/zone";
import { StatusBadge } from "@/kit/ui/badge";
import { buttonVariants, TextLink } from "@/kit/ui/button";
import { SURFACE } from "@/kit/ui/card";
import { cn } from "@/kit/ui/cn";
import { LAUNCH_ACTIONS } from "./actions";
import { Figures, Progress, useLiveLaunch } from "./progress";
import { LAUNCHES, type Launch } from "./resource";

const FIGURES: MetricId[] = [
  "enqueued",
  "sent",
  "success",
  "fail",
  "invalid_endpoints",
  "unknown",
  "skipped",
  "retries",
  "impressions",
  "clicks",
  "ctr",
  "closes",
  "conversions",
  "revenue",
  "cost",
  "profit",
];

export const durationOf = ({ started_at, finished_at }: Launch) =>
  started_at && finished_at && formatDuration((Date.parse(finished_at) - Date.parse(started_at)) / 1000);

export function LaunchCard({ launch: listed }: { launch: Launch }) {
  const launch = useLiveLaunch(listed);
  const duration = durationOf(launch);
  return (
    <section aria-label={`Launch #${launch.number}`} className={cn(SURFACE, "space-y-3 p-4")}>
      <header className="flex flex-wrap items-center gap-2">
        <h2 className="font-semibold">
          <TextLink to={LAUNCHES.link(launch)}>Launch #{launch.number}</TextLink>
        </h2>
        <StatusBadge status={launch.status} />
        <p className="text-muted-foreground mr-auto text-xs">
          <Time at={launch.created_at} />
          {duration && ` · took ${duration}`}
        </p>
        <div className="flex flex-wrap gap-2">
          <ActionButtons size="small" actions={LAUNCH_ACTIONS} subject={launch} />
          {launch.temporal_url && (
            <a
              href={launch.temporal_url}
              target="_blank"
              rel="noreferrer"
              className={buttonVariants({ size: "small" })}
            >
              Temporal Web <ExternalLink className="size-3.5" />
            </a>
          )}
        </div>
      </header>
      {launch.status_reason && (
        <Notice tone={launch.status === "failed" ? "bad" : "warn"}>{launch.status_reason}</Notice>
      )}
      <Progress launch={launch} />
      <Figures
        launch={launch}
        ids={FIGURES}
        className="grid grid-cols-4 gap-3 sm:grid-cols-8 2xl:grid-cols-16"
      />
    </section>
  );
}
