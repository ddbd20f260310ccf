import { Plus, X } from "lucide-react";
import type { ComponentProps } from "react";
import type { Schemas } from "@/api/client";
import { Field, type FieldProps } from "@/kit/form/field";
import { useChosen, type Choices } from "@/kit/pickers/choices";
import { Picker } from "@/kit/pickers/picker";
import { Button, IconButton } from "@/kit/ui/button";
import { Input, Select } from "@/kit/ui/input";

type LimitInputProps = Omit<ComponentProps<"input">, "onChange"> & {
  limit?: number;
  onChange: (limit: number) => void;
};

/** The API's 0 means no limit, and shows as empty. */
function LimitInput({ limit, onChange, ...input }: LimitInputProps) {
  return (
    <Input
      type="number"
      min={0}
      placeholder="No limit"
      value={limit || ""}
      onChange={({ target }) => onChange(target.valueAsNumber || 0)}
      {...input}
    />
  );
}

export function LimitField(field: FieldProps) {
  return (
    <Field<number | undefined> {...field}>
      {(control, limit, onChange) => <LimitInput {...control} limit={limit} onChange={onChange} />}
    </Field>
  );
}

type Limits = Record<string, number>;

interface ListedLimitsProps {
  noun: string;
  choices: Choices;
}

/** A limit for each of some chosen things. */
export function ListedLimitsField({ noun, choices, ...field }: FieldProps & ListedLimitsProps) {
  return (
    <Field<Limits> {...field}>
      {(control, limits, onChange) => (
        <div className="space-y-2">
          <LimitRows choices={choices} limits={limits} onChange={onChange} />
          <Picker
            label={field.label}
            choices={choices}
            values={Object.keys(limits)}
            onChange={([key]) => key && onChange({ ...limits, [key]: limits[key] ?? 0 })}
            trigger={
              <Button {...control} aria-label={`Add a ${noun}`} icon={Plus}>
                Add a {noun}
              </Button>
            }
          />
        </div>
      )}
    </Field>
  );
}

function LimitRows(props: { choices: Choices; limits: Limits; onChange: (limits: Limits) => void }) {
  const { choices, limits, onChange } = props;
  return useChosen(choices, Object.keys(limits)).map(({ value, label }) => (
    <div key={value} className="flex items-center gap-2">
      <span className="min-w-0 flex-1 truncate">{label}</span>
      <LimitInput
        aria-label={`Limit for ${label}`}
        className="w-28"
        limit={limits[value]}
        onChange={(limit) => onChange({ ...limits, [value]: limit })}
      />
      <IconButton
        label={`Remove ${label}`}
        icon={X}
        onClick={() => onChange(Object.fromEntries(Object.entries(limits).filter(([key]) => key !== value)))}
      />
    </div>
  ));
}

type QuietHours = Schemas["QuietHours"];

const NIGHT: QuietHours = { start: "22:00", end: "08:00", zone: "subscriber" };
const CLOCKS = [
  { value: "", label: "None" },
  { value: "subscriber", label: "By each subscriber’s clock" },
  { value: "campaign", label: "By the campaign’s clock" },
];

export function QuietHoursField(field: FieldProps) {
  return (
    <Field<QuietHours | null> {...field}>
      {(control, hours, onChange) => (
        <div className="grid grid-cols-2 gap-2 sm:grid-cols-[2fr_1fr_1fr] sm:gap-4">
          <Select
            {...control}
            className="max-sm:col-span-2"
            options={CLOCKS}
            value={hours?.zone ?? ""}
            onChange={({ target }) =>
              onChange(target.value ? { ...NIGHT, ...hours, zone: target.value as QuietHours["zone"] } : null)
            }
          />
          {hours &&
            (["start", "end"] as const).map((edge) => (
              <label key={edge} className="text-muted-foreground flex items-center gap-2">
                {edge === "start" ? "from" : "until"}
                <Input
                  type="time"
                  className="text-foreground"
                  value={hours[edge].slice(0, 5)}
                  onChange={({ target }) => onChange({ ...hours, [edge]: target.value })}
                />
              </label>
            ))}
        </div>
      )}
    </Field>
  );
}
