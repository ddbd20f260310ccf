import { CAMPAIGNS } from "@/features/campaigns/resource";
import type { FieldProps } from "@/kit/form/field";
import { RowsField } from "@/kit/form/rows-field";
import { recordsOf, useChosen } from "@/kit/pickers/choices";
import { Picker } from "@/kit/pickers/picker";
import { Button } from "@/kit/ui/button";
import { Input, Select } from "@/kit/ui/input";
import { EVENTS, formatHours, linkWordOf, unitsOf, type PastEvent } from "./criteria";

const BLANK: PastEvent = { event: "clicked", at_least: 1, within_hours: 720 };
const WINDOWS = [1, 3, 6, 12, 24, 48, 72, 168, 336, 720, 2160];
const CHOICES = recordsOf(CAMPAIGNS);

export function HistoryField(field: FieldProps) {
  return (
    <RowsField<PastEvent> {...field} noun="condition" blank={BLANK} most={5}>
      {(past, change) => (
        <>
          <Select
            aria-label="Event"
            className="w-auto"
            options={Object.entries(EVENTS).map(([value, label]) => ({ value, label }))}
            value={past.event}
            onChange={({ target }) => change({ event: target.value as PastEvent["event"] })}
          />
          <label className="flex items-center gap-2 whitespace-nowrap">
            at least
            <Input
              type="number"
              min={1}
              className="w-16"
              value={past.at_least || ""}
              onChange={({ target }) => change({ at_least: target.valueAsNumber || 0 })}
            />
            {unitsOf(past.event)[past.at_least === 1 ? 0 : 1]}
          </label>
          <Select
            aria-label="Period"
            className="w-auto"
            options={periods(past.within_hours)}
            value={past.within_hours ?? ""}
            onChange={({ target }) => change({ within_hours: Number(target.value) || null })}
          />
          <Campaigns past={past} change={change} />
        </>
      )}
    </RowsField>
  );
}

const periods = (chosen?: number | null) => [
  ...[...new Set([...WINDOWS, chosen ?? 1])]
    .sort((a, b) => a - b)
    .map((hours) => ({ value: String(hours), label: `in the last ${formatHours(hours)}` })),
  { value: "", label: "at any time" },
];

function Campaigns({ past, change }: { past: PastEvent; change: (changes: Partial<PastEvent>) => void }) {
  const ids = past.campaign_ids ?? [];
  const names = useChosen(CHOICES, ids).map(({ label }) => label);
  return (
    <>
      <Picker
        label="Campaigns"
        choices={CHOICES}
        values={ids}
        multiple
        clear="Clear"
        onChange={(campaign_ids) => change({ campaign_ids })}
        trigger={
          <Button className="max-w-56 font-normal">
            <span className="truncate">
              {linkWordOf(past.event)}{" "}
              {[...(past.this_campaign ? ["this campaign"] : []), ...names].join(", ") || "any campaign"}
            </span>
          </Button>
        }
      />
      <label className="flex items-center gap-1.5">
        <input
          type="checkbox"
          checked={!!past.this_campaign}
          onChange={({ target }) => change({ this_campaign: target.checked })}
        />
        This campaign
      </label>
    </>
  );
}
