import { Play } from "lucide-react";
import { answer, api, call, type Schemas } from "@/api/client";
import { useCan } from "@/api/session";
import { useSettings } from "@/api/settings";
import { type Action } from "@/kit/actions/action";
import { ActionButtons } from "@/kit/actions/action-buttons";
import { valuesFrom } from "@/kit/form/editor";
import { FieldRow } from "@/kit/form/field";
import { NumberField } from "@/kit/form/fields";
import { Form } from "@/kit/form/form";
import { formatCount, formatDuration, humanize } from "@/kit/format";
import { Loaded } from "@/kit/states";
import { Time } from "@/kit/time/zone";
import { Badge } from "@/kit/ui/badge";
import { TextLink } from "@/kit/ui/button";
import { Card } from "@/kit/ui/card";
import { toast } from "@/kit/ui/toasts";
import { Figures, formatBytes } from "./figures";
import { useSystem } from "./query";

type Task = Schemas["MaintenanceTask"];

const PURPOSES: Record<string, string> = {
  snapshots: "Drops audience snapshots that ended launches left behind.",
  retention: "Removes old raw events and payload decisions. Reports, balances and caps stay as they are.",
  compaction: "Merges away old versions of rows, so that reads stay fast.",
  retirement: "Stops pushing to subscribers who have long shown nothing.",
};
const EDITED = { raw_event_days: 0, retire_after_days: 0 };

const RUN_NOW: Action<Task> = {
  label: "Run now",
  icon: Play,
  permission: "settings:write",
  when: (task) => task.enabled,
  run: (task) => call("POST", `system/maintenance/${task.task}`),
  done: "Started",
};

async function save(_: unknown, body: Partial<typeof EDITED>) {
  await answer(api.PATCH("/api/v1/settings", { body }));
  toast("Saved");
}

export function MaintenanceTab() {
  const schedules = useSystem<Schemas["SystemSchedules"]>("schedules", 5);
  const readOnly = !useCan()("settings:write");
  return (
    <div className="grid grid-cols-1 items-start gap-3 lg:grid-cols-2">
      <div className="grid grid-cols-1 gap-3">
        <Card title="Maintenance">
          <Loaded query={schedules}>
            {({ maintenance }) => (
              <ul className="divide-y">
                {maintenance.map((task) => (
                  <TaskRow key={task.task} task={task} />
                ))}
              </ul>
            )}
          </Loaded>
        </Card>
        <Loaded query={useSettings()}>
          {(settings) => (
            <Form defaults={valuesFrom(EDITED, settings)} readOnly={readOnly} onSubmit={save}>
              <Card title="What is kept">
                {" "}
                <FieldRow>
                  <NumberField
                    name="raw_event_days"
                    label="Days to keep raw events"
                    hint="At least 45, or 0 for ever. What is removed cannot be brought back. Clicks, postbacks and conversions always stay."
                  />
                  <NumberField
                    name="retire_after_days"
                    label="Silent days before retirement"
                    hint="At least 45, or 0 for never. It takes ten accepted pushes with no sign of the browser. A replay job can reverse it."
                  />
                </FieldRow>
              </Card>
            </Form>
          )}
        </Loaded>
      </div>
      <div className="grid grid-cols-1 gap-3">
        <Card title="Other schedules">
          <Loaded query={schedules}>{({ others }) => <Others schedules={others} />}</Loaded>
        </Card>
        <Card title="ClickHouse tables">
          <Loaded query={useSystem<Schemas["TableSize"][]>("tables", 60)}>
            {(tables) => (
              <Figures
                label="ClickHouse tables"
                headers={["Table", "Rows", "Size", "Parts"]}
                rows={tables.map((it) => [it.table, formatCount(it.rows), formatBytes(it.bytes), it.parts])}
              />
            )}
          </Loaded>
        </Card>
      </div>
    </div>
  );
}

function TaskRow({ task }: { task: Task }) {
  return (
    <li aria-label={humanize(task.task)} className="flex items-start justify-between gap-3 py-2">
      <div className="min-w-0 space-y-0.5 wrap-anywhere">
        <p className="flex items-center gap-2 font-medium">
          {humanize(task.task)}
          <Badge>{task.enabled ? `Every ${formatDuration(task.every_seconds)}` : "Off"}</Badge>
          {task.failed && <Badge tone="bad">Failed</Badge>}
        </p>
        <p className="text-muted-foreground text-xs">{PURPOSES[task.task]}</p>
        {task.finished_at && (
          <p className="text-xs">
            Last: <Time at={task.finished_at} />. {task.result}
          </p>
        )}
        {task.next_at && (
          <p className="text-xs">
            Next: <Time at={task.next_at} />
          </p>
        )}
      </div>
      <ActionButtons size="small" actions={[RUN_NOW]} subject={task} />
    </li>
  );
}

function Others({ schedules }: { schedules: Schemas["TemporalSchedule"][] }) {
  if (!schedules.length) return <p className="text-muted-foreground">Nothing else runs on a schedule.</p>;
  return (
    <Figures
      label="Other schedules"
      headers={["Schedule", "Last", "Next"]}
      rows={schedules.map((it) => [
        <span key="name" title={it.id}>
          {it.campaign_id && (
            <TextLink to={`/campaigns/${it.campaign_id}`} className="mr-2">
              {it.campaign_name}
            </TextLink>
          )}
          <span className={it.campaign_id ? "text-muted-foreground text-xs" : ""}>
            {humanize(it.workflow || it.id)}
          </span>
        </span>,
        <Time key="last" at={it.last_at} />,
        it.paused ? "Paused" : <Time key="next" at={it.next_at} />,
      ])}
    />
  );
}
