import type { Schemas } from "@/api/client";
import { useCan } from "@/api/session";
import { reasonLabel } from "@/features/launches/reason-texts";
import { replayLink } from "@/features/replays/resource";
import { counted, DASH, formatCount, formatDuration } from "@/kit/format";
import { Page, Tabs } from "@/kit/page";
import { Loaded, Notice } from "@/kit/states";
import { Time } from "@/kit/time/zone";
import { Badge } from "@/kit/ui/badge";
import { TextLink } from "@/kit/ui/button";
import { Card } from "@/kit/ui/card";
import { Figures, formatBytes } from "./figures";
import { MaintenanceTab } from "./maintenance-tab";
import { useSystem } from "./query";

const STORE_NAMES = {
  postgres: "PostgreSQL",
  redis: "Redis",
  clickhouse: "ClickHouse",
  kafka: "Broker",
  temporal: "Temporal",
};
const TABS = [
  { path: "", title: "Health", view: HealthTab },
  { path: "maintenance", title: "Maintenance and schedules", view: MaintenanceTab },
];

export default function SystemPage() {
  return (
    <Page title="System health">
      <Tabs base="/system" tabs={TABS} props={{}} />
    </Page>
  );
}

function HealthTab() {
  const pipeline = useSystem<Schemas["Pipeline"]>("pipeline");
  return (
    <>
      {pipeline.data?.stalled && <Notice tone="bad">{pipeline.data.stall_reason}</Notice>}
      <div className="grid grid-cols-1 items-start gap-3 lg:grid-cols-2">
        <div className="grid grid-cols-1 gap-3">
          <Stores />
          <DeadLetters />
        </div>
        <Card title="Broker lag">
          <Loaded query={pipeline}>{(found) => <Lag pipeline={found} />}</Loaded>
        </Card>
      </div>
    </>
  );
}

function Stores() {
  return (
    <Card title="Stores">
      <Loaded query={useSystem<Schemas["StoreHealth"][]>("stores")}>
        {(stores) => (
          <Figures
            label="Stores"
            headers={["Store", "Answers in", "Used", "Free"]}
            rows={stores.map(({ store, answer_ms: ms, used_bytes, free_bytes }) => [
              STORE_NAMES[store],
              <Badge key="answer" tone={ms === null ? "bad" : "good"}>
                {ms === null ? "No answer" : `${formatCount(Math.ceil(ms))} ms`}
              </Badge>,
              formatBytes(used_bytes),
              formatBytes(free_bytes),
            ])}
          />
        )}
      </Loaded>
    </Card>
  );
}

function Lag({ pipeline: { lag, inserts } }: { pipeline: Schemas["Pipeline"] }) {
  return (
    <>
      <Figures
        label="Broker lag"
        headers={["Topic", "Waiting", "Oldest"]}
        rows={lag.map(({ topic, group, records, waiting_seconds: seconds, by_design }) => [
          <span key="topic" title={`Read by ${group}`}>
            {topic}
          </span>,
          formatCount(records),
          seconds ? (
            <Badge key="age" tone={by_design || seconds < 60 ? "neutral" : "bad"}>
              over {formatDuration(seconds)}
            </Badge>
          ) : (
            DASH
          ),
        ])}
      />
      <p className="text-muted-foreground text-xs">
        Records on the retry topics are meant to wait.{" "}
        {inserts?.mean_ms != null &&
          `In the last ${inserts.minutes} minutes, an insert into ClickHouse took ${formatCount(inserts.mean_ms)} ms on average.`}
      </p>
    </>
  );
}

function DeadLetters() {
  const mayRequeue = useCan()("launches:operate");
  const subject = (group: Schemas["DeadLetterGroup"]) => (
    <>
      {reasonLabel(group.reason)}
      {group.http_status && ` (HTTP ${group.http_status})`}
      <span className="text-muted-foreground flex flex-wrap gap-x-3 text-xs *:py-1">
        {group.topic}
        {group.launch_id && (
          <TextLink to={`/launches/${group.launch_id}`}>Launch #{group.launch_number}</TextLink>
        )}
        {group.launch_id && mayRequeue && (
          <TextLink to={replayLink("requeue", group.launch_id)} className="text-link">
            Requeue
          </TextLink>
        )}
      </span>
    </>
  );
  return (
    <Card title="Dead letters">
      <Loaded query={useSystem<Schemas["DeadLetters"]>("dead-letters", 30)} skeleton="h-16">
        {({ records, groups }) => (
          <>
            {groups.length > 0 && (
              <Figures
                label="Dead letters"
                headers={["Reason", "Count", "Latest"]}
                rows={groups.map((group) => [
                  subject(group),
                  formatCount(group.count),
                  <Time key="at" at={group.latest_at} />,
                ])}
              />
            )}
            <p className="text-muted-foreground text-xs">
              {counted(records, "record")} in the last 14 days.
              {records > 0 && " A record stays here after its pushes are requeued."}
            </p>
          </>
        )}
      </Loaded>
    </Card>
  );
}
