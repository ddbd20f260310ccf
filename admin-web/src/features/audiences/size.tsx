import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useWatch } from "react-hook-form";
import { answer, api, type Schemas } from "@/api/client";
import { formatCount, formatDuration, humanize } from "@/kit/format";
import { Notice } from "@/kit/states";
import { cn } from "@/kit/ui/cn";
import { useDebounced } from "@/kit/use-debounced";

type Request = Schemas["EstimateRequest"];

export const estimate = (body: Request, signal: AbortSignal) =>
  answer(api.POST("/api/v1/audiences/estimate", { body, signal }));

const PACES: Record<string, string> = {
  measured_speed: "at the speed of the last large launch",
  assumed_speed: "a guess until a large launch has been timed",
  rate_per_second: "held to the campaign’s rate",
  spread_seconds: "spread as the campaign says",
};

export const describeSendTime = ({ seconds, limited_by }: Schemas["SendTime"]) =>
  seconds
    ? `Takes about ${formatDuration(seconds)}, ${PACES[limited_by] ?? `held to the limit for ${humanize(limited_by)}`}.`
    : "";

/** Follows the `filters` of the form that it is in. */
export function LiveSize({ campaignId }: { campaignId?: string }) {
  const [filters, publisher_id] = useWatch({ name: ["filters", "publisher_id"] }) as unknown[];
  const typed = JSON.stringify({ filters, publisher_id, campaign_id: campaignId });
  const request = useDebounced(typed, 250);
  const { data, error, isPlaceholderData } = useQuery({
    queryKey: ["estimate", request],
    queryFn: ({ signal }) => estimate(JSON.parse(request) as Request, signal),
    placeholderData: keepPreviousData,
  });
  if (error) return <Notice tone="warn">The audience cannot be counted. {error.message}</Notice>;
  const behind = !data || isPlaceholderData || typed !== request;
  return (
    <div
      role="status"
      aria-label="Audience size"
      aria-busy={behind}
      className="bg-accent flex flex-wrap items-baseline gap-x-3 rounded-md px-3 py-2"
    >
      <p className={cn(behind && "text-muted-foreground")}>
        <span className="text-xl font-semibold tabular-nums">{formatCount(data?.subscribers)}</span>{" "}
        {data?.subscribers === 1 ? "subscriber" : "subscribers"}
      </p>
      <p className="text-muted-foreground text-xs">{data && describeSendTime(data.send_time)}</p>
    </div>
  );
}
