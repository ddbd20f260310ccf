import type { ReactNode } from "react";
import { useSettings } from "@/api/settings";
import { PreviewCard } from "@/features/campaigns/launch-preview";
import { CAMPAIGNS, type Campaign } from "@/features/campaigns/resource";
import { PUBLISHERS } from "@/features/publishers/resource";
import { TemplatePicker } from "@/features/templates/picker";
import { ActionButtons } from "@/kit/actions/action-buttons";
import { Field, FieldRow } from "@/kit/form/field";
import { PickerField } from "@/kit/form/list-fields";
import { RecordForm } from "@/kit/form/record-form";
import { useUnsaved } from "@/kit/form/unsaved";
import { counted, formatDuration } from "@/kit/format";
import { ANY_TEXT, recordsOf } from "@/kit/pickers/choices";
import { COUNTRIES, TIME_ZONES } from "@/kit/pickers/standard-choices";
import { TextLink } from "@/kit/ui/button";
import { Card } from "@/kit/ui/card";
import { Select } from "@/kit/ui/input";
import { LimitField, ListedLimitsField, QuietHoursField } from "./fields";
import { SCALE } from "./scale";

const EDITED = {
  timezone: null,
  caps: {},
  frequency_caps: {},
  quiet_hours: null,
  rate_per_second: 0,
  spread_seconds: 0,
};
const SHARES = [
  { noun: "publisher", plural: "publishers", choices: recordsOf(PUBLISHERS) },
  { noun: "country", plural: "countries", choices: COUNTRIES },
  { noun: "channel", plural: "channels", choices: ANY_TEXT },
];
const SPREAD_MINUTES = [0, 1, 5, 10, 15, 30, 45, 60, 120, 180, 240, 360, 480, 720, 1440];

export function LimitsTab({ campaign }: { campaign: Campaign }) {
  const unsaved = useUnsaved() > 0;
  return (
    <div className="grid grid-cols-1 items-start gap-3 xl:grid-cols-[minmax(0,1fr)_24rem]">
      {/* Scaling changes the caps from outside the form. */}
      <RecordForm key={JSON.stringify(campaign.caps)} resource={CAMPAIGNS} record={campaign} blank={EDITED}>
        <div className="mb-3 max-w-sm empty:hidden">
          <TemplatePicker kind="caps" label="Fill in from a template" always />
        </div>
        <LimitsCards
          capActions={!unsaved && <ActionButtons size="small" actions={[SCALE]} subject={campaign} />}
        />
      </RecordForm>
      <PreviewCard campaign={campaign} />
    </div>
  );
}

export function LimitsCards({ capActions }: { capActions?: ReactNode }) {
  const settings = useSettings().data;
  const everywhere = settings?.subscriber_daily_cap;
  return (
    <div className="grid grid-cols-1 gap-3">
      <Card title="Caps" actions={capActions}>
        <div className="grid grid-cols-2 gap-4 lg:grid-cols-4">
          <LimitField name="caps.total" label="Pushes in all" />
          <LimitField name="caps.daily" label="Pushes a day" />
          <LimitField name="caps.hourly" label="Pushes an hour" />
          <PickerField
            name="timezone"
            label="Campaign’s clock"
            choices={TIME_ZONES}
            empty={null}
            placeholder={settings?.default_timezone}
          />
        </div>
        <p className="text-muted-foreground text-xs">
          A launch ends at any of these three. Those below only skip the subscribers that they concern.
        </p>
        <div className="grid grid-cols-1 gap-4 border-t pt-3 lg:grid-cols-3">
          {SHARES.map(({ noun, plural, choices }) => (
            <div key={noun} className="space-y-3">
              <LimitField name={`caps.each_${noun}`} label={`A day for each ${noun}`} />
              <ListedLimitsField
                name={`caps.${plural}`}
                label={`Except for these ${plural}`}
                noun={noun}
                choices={choices}
              />
            </div>
          ))}
        </div>
      </Card>
      <Card title="Each subscriber">
        <FieldRow>
          <LimitField name="frequency_caps.daily" label="Times a day" />
          <LimitField name="frequency_caps.total" label="Times in all" />
        </FieldRow>
        <p className="text-muted-foreground text-xs">
          These count this campaign’s pushes. Across campaigns,{" "}
          <TextLink to="/settings" className="text-link underline">
            Settings
          </TextLink>{" "}
          {everywhere ? `allow ${counted(everywhere, "push", "pushes")} a day.` : "set no limit."}
        </p>
        <QuietHoursField
          name="quiet_hours"
          label="Quiet hours"
          hint="Subscribers in quiet hours are skipped, and their retries wait."
        />
      </Card>
      <Card title="Pace">
        <FieldRow>
          <LimitField
            name="rate_per_second"
            label="Pushes a second"
            hint="If both are set, the slower one holds."
          />
          <Field<number> name="spread_seconds" label="Spread a launch over">
            {(control, seconds, onChange) => (
              <Select
                {...control}
                options={spreads(seconds)}
                value={seconds}
                onChange={({ target }) => onChange(Number(target.value))}
              />
            )}
          </Field>
        </FieldRow>
      </Card>
    </div>
  );
}

const spreads = (saved: number) =>
  [...new Set([...SPREAD_MINUTES.map((minutes) => minutes * 60), saved])]
    .sort((a, b) => a - b)
    .map((seconds) => ({ value: String(seconds), label: seconds ? formatDuration(seconds) : "Not spread" }));
