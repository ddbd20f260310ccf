import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { answer, api } from "@/api/client";
import { ApiError } from "@/api/errors";
import { counted } from "@/kit/format";
import { Notice, Skeleton } from "@/kit/states";
import { Time, useZone } from "@/kit/time/zone";
import { useDebounced } from "@/kit/use-debounced";
import { describeZones, formatZone, OWN_ZONES, type Timing } from "./timing";

export function NextRuns({ campaignId: id, timing }: { campaignId: string; timing: Timing }) {
  const timeZone = useZone();
  const request = useDebounced(JSON.stringify(timing), 250);
  const { data: runs, error } = useQuery({
    queryKey: ["next runs", id, request],
    queryFn: ({ signal }) =>
      answer(
        api.POST("/api/v1/campaigns/{id}/schedule/next-runs", {
          params: { path: { id } },
          body: JSON.parse(request) as Timing,
          signal,
        }),
      ),
    placeholderData: keepPreviousData,
    refetchInterval: 60_000,
  });
  if (error) {
    const problem = error instanceof ApiError ? error.problem.fields[0] : undefined;
    return <Notice tone="warn">{(problem ?? error).message}</Notice>;
  }
  if (!runs) return <Skeleton className="h-24" />;
  if (!runs.length) {
    const why = timing.timezone === OWN_ZONES ? " for anybody who is in the audience now" : "";
    return <Notice tone="warn">No run lies ahead{why}.</Notice>;
  }
  const weekday = new Intl.DateTimeFormat("en-US", { timeZone, weekday: "short" });
  return (
    <div className="space-y-2">
      <ol aria-label="Next runs" className="space-y-1">
        {runs.map(({ at, zones, subscribers }) => (
          <li key={at} className="flex gap-3">
            <span className="text-muted-foreground w-7 shrink-0">{weekday.format(new Date(at))}</span>
            <Time at={at} />
            <span title={zones.join(", ")} className="min-w-0 flex-1 truncate">
              {describeZones(zones)}
            </span>
            {subscribers !== null && (
              <span className="text-muted-foreground whitespace-nowrap tabular-nums">
                {counted(subscribers, "subscriber")}
              </span>
            )}
          </li>
        ))}
      </ol>
      <p className="text-muted-foreground text-xs">These times are in {formatZone(timeZone)}.</p>
    </div>
  );
}
