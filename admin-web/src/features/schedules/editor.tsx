import { useWatch } from "react-hook-form";
import { answer, api, type Schemas } from "@/api/client";
import type { Campaign } from "@/features/campaigns/resource";
import { Field, FieldGroup, FieldRow, type FieldProps } from "@/kit/form/field";
import { DurationField, SelectField } from "@/kit/form/fields";
import { FormDialog } from "@/kit/form/form";
import { PickerField } from "@/kit/form/list-fields";
import { RowsField } from "@/kit/form/rows-field";
import { TIME_ZONE_OPTIONS } from "@/kit/pickers/standard-choices";
import { Notice } from "@/kit/states";
import { useZone } from "@/kit/time/zone";
import { Input } from "@/kit/ui/input";
import { toast } from "@/kit/ui/toasts";
import { DayButtons } from "./day-buttons";
import { NextRuns } from "./next-runs";
import { formatZone, OWN_ZONES, WEEKDAYS, type Timing, type WeeklySlot } from "./timing";

const KINDS = [
  { value: "once", label: "Once" },
  { value: "weekly", label: "On days of the week" },
  { value: "interval", label: "At an interval" },
];
const ZONES = { options: [{ value: OWN_ZONES, label: formatZone(OWN_ZONES) }, ...TIME_ZONE_OPTIONS] };
const DAILY: WeeklySlot = { days: WEEKDAYS, time: "10:00" };

/** Holds the values of every kind, so that trying another kind loses nothing. */
interface Draft {
  timing: Timing;
  every_seconds: number | null;
}

function timingOf({ timing, every_seconds }: Draft): Timing {
  return {
    ...timing,
    ends_at: timing.kind === "once" ? null : timing.ends_at,
    slots: timing.kind === "weekly" ? timing.slots : [],
    every_minutes: timing.kind === "interval" ? Math.round((every_seconds ?? 0) / 60) : null,
  };
}

export const saveSchedule = (id: string, body: Schemas["ScheduleInput"]) =>
  answer(api.PUT("/api/v1/campaigns/{id}/schedule", { params: { path: { id } }, body }));

interface EditorProps {
  campaign: Campaign;
  schedule: Schemas["ScheduleView"] | null;
  close: () => void;
}

export function ScheduleEditor({ campaign, schedule, close }: EditorProps) {
  const zone = useZone();
  const saved = schedule?.timing;
  const enabled = schedule?.enabled ?? true;
  const defaults: Draft = {
    timing: {
      kind: "weekly",
      timezone: campaign.timezone ?? zone,
      starts_at: null,
      ends_at: null,
      ...saved,
      slots: saved?.slots?.length ? saved.slots : [DAILY],
    },
    every_seconds: (saved?.every_minutes ?? 360) * 60,
  };

  async function save(draft: Draft) {
    await saveSchedule(campaign.id, { timing: timingOf(draft), enabled });
    toast("Schedule saved");
    close();
  }

  return (
    <FormDialog
      title="Schedule"
      defaults={defaults}
      submitLabel="Save schedule"
      onSubmit={save}
      onClose={close}
    >
      <TimingFields campaignId={campaign.id} />
      {enabled && campaign.status === "draft" && (
        <Notice>Saving makes this draft active, and it then launches by itself.</Notice>
      )}
    </FormDialog>
  );
}

function TimingFields({ campaignId }: { campaignId: string }) {
  const draft = useWatch() as Draft;
  const { kind } = draft.timing;
  const start = { once: "Date and time", weekly: "Not before", interval: "First run" }[kind];
  return (
    <>
      <FieldRow>
        <SelectField name="timing.kind" label="Launch" options={KINDS} />
        <PickerField name="timing.timezone" label="Time zone" choices={ZONES} />
      </FieldRow>
      {kind === "weekly" && <SlotsField />}
      {kind === "interval" && <DurationField name="every_seconds" label="Every" hint="At least 5 minutes." />}
      <FieldRow>
        <LocalTimeField name="timing.starts_at" label={start} hint={kind === "weekly" && "Optional."} />
        {kind !== "once" && <LocalTimeField name="timing.ends_at" label="Not after" hint="Optional." />}
      </FieldRow>
      <FieldGroup title="Next runs">
        <NextRuns campaignId={campaignId} timing={timingOf(draft)} />
      </FieldGroup>
    </>
  );
}

function LocalTimeField(field: FieldProps) {
  return (
    <Field<string | null> {...field}>
      {(control, value, onChange) => (
        <Input
          {...control}
          type="datetime-local"
          max="2099-12-31T23:59"
          defaultValue={value?.slice(0, 16) ?? ""}
          onChange={({ target }) => onChange(target.value || null)}
        />
      )}
    </Field>
  );
}

function SlotsField() {
  return (
    <RowsField<WeeklySlot> name="timing.slots" label="Days and times" noun="time" blank={DAILY} most={50}>
      {({ days, time }, change) => (
        <>
          <DayButtons days={days} onChange={(chosen) => change({ days: chosen })} />
          <Input
            aria-label="Time of day"
            type="time"
            className="w-auto"
            value={time.slice(0, 5)}
            onChange={({ target }) => change({ time: target.value })}
          />
        </>
      )}
    </RowsField>
  );
}
