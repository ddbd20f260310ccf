import { useCan } from "@/api/session";
import { AuditTable } from "@/features/audit/audit-table";
import { NotesCard } from "@/features/notes/thread";
import { REPLAY_ACTIONS } from "@/features/replays/launch-actions";
import { Ranking } from "@/features/reports/ranking";
import { ActionButtons } from "@/kit/actions/action-buttons";
import { Page } from "@/kit/page";
import { RecordPage } from "@/kit/record-page";
import { useRange } from "@/kit/time/range";
import { wallClock } from "@/kit/time/zone";
import { ButtonLink } from "@/kit/ui/button";
import { LaunchCard } from "./launch-card";
import { Reasons } from "./reasons";
import { LAUNCHES, type Launch } from "./resource";

export default function LaunchPage() {
  const can = useCan();
  return (
    <RecordPage resource={LAUNCHES}>
      {(launch, parent) => (
        <Page
          title={LAUNCHES.label(launch)}
          parent={parent}
          actions={
            <>
              <ActionButtons actions={REPLAY_ACTIONS} subject={launch} />
              <ButtonLink to={`/campaigns/${launch.campaign_id}`}>Open the campaign</ButtonLink>
            </>
          }
        >
          <LaunchCard launch={launch} />
          <Reasons launch={launch} />
          <Breakdowns launch={launch} />
          <NotesCard on="launch" id={launch.id} />
          {can("audit:read") && <AuditTable of={launch.id} />}
        </Page>
      )}
    </RecordPage>
  );
}

function Breakdowns({ launch }: { launch: Launch }) {
  const { today, timezone } = useRange();
  const from = wallClock(launch.created_at, timezone).slice(0, 10);
  const to = today > from ? today : from;
  const whole = { scope: { launch_id: [launch.id] }, range: { key: `${from}..${to}`, from, to, timezone } };
  return (
    <div className="grid gap-3 xl:grid-cols-2">
      <Ranking
        {...whole}
        title="Engagement"
        by={["creative", "source", "country", "device"]}
        metrics={["impressions", "clicks", "ctr"]}
      />
      <Ranking {...whole} title="Delivery" by={["provider"]} metrics={["enqueued", "success", "fail"]} />
    </div>
  );
}
