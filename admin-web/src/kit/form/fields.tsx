import { useState } from "react";
import { DURATION_UNITS } from "../format";
import { instantOf } from "../time/instant";
import { useZone, wallClock } from "../time/zone";
import { Input, Select, Textarea, type Option } from "../ui/input";
import { Field, type FieldProps } from "./field";

interface TextFieldProps extends FieldProps {
  placeholder?: string;
  type?: "email" | "url" | "date";
  multiline?: boolean;
  /** Empty is sent as null. */
  nullable?: boolean;
}

export function TextField({ placeholder, type, multiline, nullable, ...field }: TextFieldProps) {
  const Box = multiline ? Textarea : Input;
  return (
    <Field<string | null | undefined> {...field}>
      {(control, value, onChange) => (
        <Box
          {...control}
          type={type}
          autoComplete="off"
          placeholder={placeholder}
          value={value ?? ""}
          onChange={({ target }) => onChange(nullable && !target.value ? null : target.value)}
        />
      )}
    </Field>
  );
}

export const DateField = (field: TextFieldProps) => <TextField {...field} type="date" />;

/** Empty is sent as null. */
export function NumberField({ placeholder, ...field }: FieldProps & { placeholder?: string }) {
  return (
    <Field<number | null> {...field}>
      {(control, value, onChange) => (
        <Input
          {...control}
          type="number"
          step="any"
          placeholder={placeholder}
          value={value ?? ""}
          onChange={({ target }) => onChange(target.value ? target.valueAsNumber : null)}
        />
      )}
    </Field>
  );
}

export function SelectField({ options, ...field }: FieldProps & { options: readonly Option[] }) {
  return (
    <Field<string> {...field}>
      {(control, value, onChange) => (
        <Select
          {...control}
          options={options}
          value={value}
          onChange={({ target }) => onChange(target.value)}
        />
      )}
    </Field>
  );
}

export function CheckboxField(field: FieldProps) {
  return (
    <Field<boolean> {...field}>
      {(control, value, onChange) => (
        <input
          {...control}
          type="checkbox"
          checked={value}
          onChange={({ target }) => onChange(target.checked)}
        />
      )}
    </Field>
  );
}

/** Entered on the console's clock and sent as an instant. Empty is sent as null. */
export function DateTimeField(field: FieldProps) {
  const zone = useZone();
  // Shown for as long as it stands for the value, or a half-typed year would be rewritten under the cursor.
  const [typed, setTyped] = useState("");
  return (
    <Field<string | null> hint={`In ${zone}.`} {...field}>
      {(control, value, onChange) => (
        <Input
          {...control}
          type="datetime-local"
          max="9999-12-31T23:59"
          value={
            !value
              ? ""
              : typed && instantOf(typed, zone) === value
                ? typed
                : wallClock(value, zone).slice(0, 16)
          }
          onChange={({ target }) => {
            setTyped(target.value);
            onChange(target.value ? instantOf(target.value, zone) : null);
          }}
        />
      )}
    </Field>
  );
}

const UNITS = Object.entries(DURATION_UNITS).map(([unit, size]) => ({
  value: String(size),
  label: `${unit}s`,
}));

/** A number and a unit, sent as seconds. Empty is sent as null. */
export function DurationField(field: FieldProps) {
  const [chosenUnit, setUnit] = useState<number>();
  return (
    <Field<number | null> {...field}>
      {(control, seconds, onChange) => {
        const unit =
          chosenUnit ?? Object.values(DURATION_UNITS).find((size) => (seconds ?? 0) % size === 0) ?? 1;
        const amount = seconds === null ? null : seconds / unit;
        function change(newAmount: number | null, newUnit: number) {
          setUnit(newUnit);
          onChange(newAmount === null ? null : Math.round(newAmount * newUnit));
        }
        return (
          <div className="flex gap-2">
            <Input
              {...control}
              type="number"
              step="any"
              min={0}
              value={amount ?? ""}
              onChange={({ target }) => change(target.value ? target.valueAsNumber : null, unit)}
            />
            <Select
              aria-label={`Unit of ${field.label}`}
              options={UNITS}
              value={unit}
              onChange={({ target }) => change(amount, Number(target.value))}
            />
          </div>
        );
      }}
    </Field>
  );
}
