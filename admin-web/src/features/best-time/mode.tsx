import { Pause, Pencil, Play } from "lucide-react";
import { useState } from "react";
import type { Schemas } from "@/api/client";
import { updateRecord } from "@/api/resources";
import { CAMPAIGNS, type Campaign } from "@/features/campaigns/resource";
import { DayButtons } from "@/features/schedules/day-buttons";
import { describeDays, WEEKDAYS } from "@/features/schedules/timing";
import type { Action } from "@/kit/actions/action";
import { ActionButtons } from "@/kit/actions/action-buttons";
import { Field, FieldRow, type FieldProps } from "@/kit/form/field";
import { NumberField } from "@/kit/form/fields";
import { FormDialog } from "@/kit/form/form";
import { Badge } from "@/kit/ui/badge";
import { Card, Facts } from "@/kit/ui/card";
import { Select } from "@/kit/ui/input";
import { toast } from "@/kit/ui/toasts";
import { formatHour, HOURS } from "./hours";

type Mode = NonNullable<Campaign["best_time"]>;

const USUAL: Mode = {
  first_hour: 8,
  last_hour: 21,
  days: WEEKDAYS,
  control_percent: 10,
  control_hour: null,
  explore_percent: 5,
};
const HOUR_OPTIONS = HOURS.map((hour) => ({ value: String(hour), label: formatHour(hour) }));

export function ModeCard({ campaign }: { campaign: Campaign }) {
  const [editing, setEditing] = useState(false);
  const mode = campaign.best_time;
  const [permission, run] = [CAMPAIGNS.write, () => setEditing(true)];
  const off: Action<Campaign> = {
    label: "Switch off",
    icon: Pause,
    permission,
    run: ({ id }) => updateRecord("campaigns", id, { best_time: null }),
    done: "Best-time sending is off",
  };
  const actions = mode
    ? [{ label: "Edit", icon: Pencil, permission, run }, off]
    : [{ label: "Switch on", icon: Play, permission, run }];
  return (
    <Card
      title="Best-time sending"
      actions={
        <div className="flex gap-2">
          <ActionButtons size="small" actions={actions} subject={campaign} />
        </div>
      }
    >
      <p className="text-muted-foreground">
        Each subscriber gets one push a day, at the hour they chose or else the one they are likeliest to
        click in. This takes the place of launches and a schedule.
      </p>
      {mode && (
        <Facts
          facts={{
            State:
              campaign.status === "active" ? (
                <Badge tone="good">On</Badge>
              ) : (
                <Badge tone="warn">Stopped</Badge>
              ),
            Sends: `${describeDays(mode.days)}, ${formatHour(mode.first_hour)} to ${formatHour(mode.last_hour)} on their clock`,
            "Control group": `${mode.control_percent}%, at ${mode.control_hour === null ? "the best single hour" : formatHour(mode.control_hour)}`,
            Exploring: `${mode.explore_percent}%, at a random hour`,
          }}
        />
      )}
      {editing && <ModeEditor campaign={campaign} close={() => setEditing(false)} />}
    </Card>
  );
}

function ModeEditor({ campaign, close }: { campaign: Campaign; close: () => void }) {
  async function save({ best_time }: { best_time: Mode }) {
    await updateRecord("campaigns", campaign.id, {
      best_time,
      ...(campaign.status === "draft" && { status: "active" }),
    });
    toast("Saved");
    close();
  }
  return (
    <FormDialog
      title="Best-time sending"
      description="Sending starts within a minute, to those whose hour it is. Caps and quiet hours apply."
      defaults={{ best_time: campaign.best_time ?? USUAL }}
      submitLabel={campaign.best_time ? "Save" : "Start sending"}
      onSubmit={save}
      onClose={close}
    >
      <FieldRow>
        <HourField name="best_time.first_hour" label="Earliest hour" />
        <HourField name="best_time.last_hour" label="Latest hour" />
      </FieldRow>
      <Field<Schemas["WeeklySlot"]["days"]> name="best_time.days" label="Days">
        {(_, days, onChange) => <DayButtons days={days} onChange={onChange} />}
      </Field>
      <FieldRow>
        <NumberField
          name="best_time.control_percent"
          label="Control group in percent"
          hint="Drawn anew each day. The lift is measured against it."
        />
        <HourField name="best_time.control_hour" label="Its hour" none="The best single hour" />
      </FieldRow>
      <NumberField
        name="best_time.explore_percent"
        label="Exploring in percent"
        hint="These get a random hour, so that the profiles learn about hours that would otherwise never be tried."
      />
    </FormDialog>
  );
}

function HourField({ none, ...field }: FieldProps & { none?: string }) {
  return (
    <Field<number | null> {...field}>
      {(control, hour, onChange) => (
        <Select
          {...control}
          options={none ? [{ value: "", label: none }, ...HOUR_OPTIONS] : HOUR_OPTIONS}
          value={hour ?? ""}
          onChange={({ target }) => onChange(target.value ? Number(target.value) : null)}
        />
      )}
    </Field>
  );
}
