import { useQuery } from "@tanstack/react-query";
import { CalendarClock, Pause, Pencil, Play, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { call, type Schemas } from "@/api/client";
import { readQuery } from "@/api/resources";
import { useCan } from "@/api/session";
import type { Campaign } from "@/features/campaigns/resource";
import type { Action } from "@/kit/actions/action";
import { ActionButtons } from "@/kit/actions/action-buttons";
import { Empty, Loaded, Notice } from "@/kit/states";
import { Badge } from "@/kit/ui/badge";
import { Button } from "@/kit/ui/button";
import { Card, Facts } from "@/kit/ui/card";
import { saveSchedule, ScheduleEditor } from "./editor";
import { NextRuns } from "./next-runs";
import { RunsTable } from "./runs-table";
import { describeTiming, formatLocal, formatZone } from "./timing";

type Schedule = Schemas["ScheduleView"];

const permission = "launches:operate";
const STATES = {
  running: <Badge tone="good">On</Badge>,
  off: <Badge>Off</Badge>,
  campaign_inactive: <Badge tone="warn">Stopped</Badge>,
  finished: <Badge>Finished</Badge>,
};

export function ScheduleTab({ campaign }: { campaign: Campaign }) {
  const [editing, setEditing] = useState(false);
  const edit = () => setEditing(true);
  const query = useQuery({
    ...readQuery<Schedule | null>(`campaigns/${campaign.id}/schedule`),
    refetchInterval: 15_000,
  });
  const add = useCan()(permission) && !(campaign.sequence_id ?? campaign.best_time) && (
    <Button variant="primary" icon={Plus} onClick={edit}>
      Add a schedule
    </Button>
  );
  return (
    <Loaded query={query}>
      {(schedule) => (
        <>
          {schedule ? (
            <Summary campaign={campaign} schedule={schedule} edit={edit} />
          ) : (
            <Card title="Schedule">
              <Empty
                icon={CalendarClock}
                title={
                  (campaign.sequence_id ?? campaign.best_time)
                    ? "It needs no schedule"
                    : "Launched by hand only"
                }
                action={add}
              >
                A schedule launches it once, on days of the week or at an interval, by one clock or by each
                subscriber’s own.
              </Empty>
            </Card>
          )}
          <RunsTable campaignId={campaign.id} />
          {editing && (
            <ScheduleEditor campaign={campaign} schedule={schedule} close={() => setEditing(false)} />
          )}
        </>
      )}
    </Loaded>
  );
}

function Summary({ campaign, schedule, edit }: { campaign: Campaign; schedule: Schedule; edit: () => void }) {
  const { timing, state } = schedule;
  return (
    <div className="grid grid-cols-1 gap-3 lg:grid-cols-2">
      <Card
        title="Schedule"
        actions={
          <div className="flex flex-wrap gap-2">
            <ActionButtons size="small" actions={actionsOf(campaign.id, edit)} subject={schedule} />
          </div>
        }
      >
        <Facts
          facts={{
            State: STATES[state],
            Launches: describeTiming(timing).map((line, index) => <p key={index}>{line}</p>),
            "Time zone": formatZone(timing.timezone),
            ...(timing.kind !== "once" && timing.starts_at && { From: formatLocal(timing.starts_at) }),
            ...(timing.ends_at && { Until: formatLocal(timing.ends_at) }),
          }}
        />
        {state === "campaign_inactive" && (
          <Notice tone="warn">
            The campaign is {campaign.status}. Its schedule goes on once it is active.
          </Notice>
        )}
      </Card>
      <Card title="Next runs">
        {state === "running" ? (
          <NextRuns campaignId={campaign.id} timing={timing} />
        ) : (
          <p className="text-muted-foreground">None.</p>
        )}
      </Card>
    </div>
  );
}

const actionsOf = (id: string, edit: () => void): Action<Schedule>[] => [
  { label: "Edit", icon: Pencil, permission, run: edit },
  {
    label: "Switch off",
    icon: Pause,
    permission,
    when: ({ enabled, state }) => enabled && state !== "finished",
    run: ({ timing }) => saveSchedule(id, { timing, enabled: false }),
    done: "The schedule is off. A launch that is running goes on.",
  },
  {
    label: "Switch on",
    icon: Play,
    permission,
    when: ({ enabled }) => !enabled,
    run: ({ timing }) => saveSchedule(id, { timing, enabled: true }),
    done: "The schedule is on",
  },
  {
    label: "Remove",
    icon: Trash2,
    permission,
    destructive: true,
    confirm: () => ({
      title: "Remove the schedule?",
      consequence: "The campaign is then launched by hand only. Its past runs stay listed.",
      button: "Remove the schedule",
    }),
    run: () => call("DELETE", `campaigns/${id}/schedule`),
    done: "Schedule removed",
  },
];
