import { useQuery } from "@tanstack/react-query";
import { listQuery } from "@/api/resources";
import { ActionButtons } from "@/kit/actions/action-buttons";
import { StatusBadge } from "@/kit/ui/badge";
import { TextLink } from "@/kit/ui/button";
import { SURFACE } from "@/kit/ui/card";
import { cn } from "@/kit/ui/cn";
import { LAUNCH_ACTIONS } from "./actions";
import { Figures, Progress, useLiveLaunch } from "./progress";
import { UNFINISHED, type Launch } from "./resource";

/** Each row polls for its own figures, so `most` bounds the load. An `optional` list hides when empty. */
export function RunningLaunches({ most, optional }: { most: number; optional?: boolean }) {
  const { data, error } = useQuery({
    ...listQuery("launches", { status: UNFINISHED, limit: most }),
    refetchInterval: 3000,
  });
  if (optional && !data?.total) return null;
  const note = data ? !data.total && "None right now." : (error?.message ?? "Loading…");
  return (
    <section aria-label="Running launches" className={cn(SURFACE, "divide-y")}>
      <header className="flex min-h-10 items-center gap-2 px-4">
        <h2 className="font-semibold whitespace-nowrap">Running launches</h2>
        <span className="text-muted-foreground">{note}</span>
        {data && data.total > most && (
          <TextLink
            to={`/launches?${UNFINISHED.map((status) => `status=${status}`).join("&")}`}
            className="text-link ml-auto text-xs font-medium"
          >
            All {data.total}
          </TextLink>
        )}
      </header>
      {data?.items.map((launch) => (
        <Row key={launch.id} launch={launch} />
      ))}
    </section>
  );
}

function Row({ launch: listed }: { launch: Launch }) {
  const launch = useLiveLaunch(listed);
  return (
    <div
      role="group"
      aria-label={`Launch #${launch.number}`}
      className="grid grid-cols-1 items-center gap-x-6 gap-y-2 px-4 py-2.5 sm:grid-cols-2 xl:grid-cols-[minmax(0,5fr)_minmax(0,4fr)_19rem_11.5rem]"
    >
      <div>
        <p className="flex items-center gap-2">
          <TextLink to={`/campaigns/${launch.campaign_id}`} className="truncate font-medium">
            {launch.campaign_name}
          </TextLink>
          <span className="text-muted-foreground">#{launch.number}</span>
          <StatusBadge status={launch.status} />
        </p>
        <p title={launch.status_reason} className="text-muted-foreground truncate text-xs">
          {launch.status_reason}
        </p>
      </div>
      <Progress launch={launch} />
      <Figures
        launch={launch}
        ids={["success", "impressions", "clicks", "ctr"]}
        className="grid grid-cols-[1fr_1.5fr_1fr_1fr] gap-3"
      />
      <div className="flex justify-end gap-2 max-sm:*:flex-1">
        <ActionButtons size="small" actions={LAUNCH_ACTIONS} subject={launch} />
      </div>
    </div>
  );
}
