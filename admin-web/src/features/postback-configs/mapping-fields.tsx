import { useState } from "react";
import { useWatch } from "react-hook-form";
import { Field, FieldGroup, FieldRow } from "@/kit/form/field";
import { SelectField, TextField } from "@/kit/form/fields";
import { RowsField } from "@/kit/form/rows-field";
import { optionsOf } from "@/kit/pickers/choices";
import { Button } from "@/kit/ui/button";
import { Input, Select } from "@/kit/ui/input";
import { FIELD_LABELS, usePresets, type Config, type MappedField } from "./resource";

type Status = NonNullable<Config["default_status"]>;
type StatusRow = { word: string; status: Status };

const FIELDS = Object.keys(FIELD_LABELS) as MappedField[];
const USUAL_FIELDS = 6;
const STATUSES = optionsOf("approved", "pending", "rejected");

export const everyField = (own: Record<string, string | undefined>) =>
  Object.fromEntries(FIELDS.map((field) => [field, own[field] ?? ""]));

export const filledOnly = (values: Record<string, string>) =>
  Object.fromEntries(Object.entries(values).filter(([, text]) => text.trim()));

export const mappingValues = (config: Config) => ({
  preset: config.preset,
  currency: config.currency,
  default_status: config.default_status ?? ("" as const),
  parameter_mapping: everyField(config.parameter_mapping),
  status_mapping: Object.entries(config.status_mapping).map(([word, status]): StatusRow => ({
    word,
    status,
  })),
});
export type MappingValues = ReturnType<typeof mappingValues>;

export const mappingBody = (values: MappingValues) => ({
  preset: values.preset,
  currency: values.currency,
  default_status: values.default_status || null,
  parameter_mapping: filledOnly(values.parameter_mapping),
  status_mapping: Object.fromEntries(
    values.status_mapping.filter(({ word }) => word.trim()).map(({ word, status }) => [word, status]),
  ),
});

export function PresetField() {
  const options = Object.entries(usePresets()).map(([value, { label }]) => ({ value, label }));
  return (
    <SelectField name="preset" label="Preset" options={options} hint="The format that the network speaks." />
  );
}

/** `sent` has the parameters of a real postback, which are offered as the names are typed. */
export function MappingFields({ sent = [] }: { sent?: string[] }) {
  const values = useWatch() as MappingValues;
  const preset = usePresets()[values.preset];
  const [all, setAll] = useState(FIELDS.slice(USUAL_FIELDS).some((field) => values.parameter_mapping[field]));
  const known = Object.entries(preset?.statuses ?? {}).map(([word, status]) =>
    word === status ? word : `${word} (${status})`,
  );
  return (
    <div className="space-y-4">
      <FieldRow>
        <PresetField />
        <TextField name="currency" label="Default currency" hint="For a postback that names none." />
      </FieldRow>
      <FieldGroup title="Parameters">
        <p className="text-muted-foreground">
          Empty keeps the preset’s, and a hyphen reads nothing. Separate alternatives with commas.
        </p>
        <FieldRow>
          {FIELDS.slice(0, all ? undefined : USUAL_FIELDS).map((field) => (
            <Field<string>
              key={field}
              name={`parameter_mapping.${field}`}
              label={`${FIELD_LABELS[field]} parameter`}
            >
              {(control, value, onChange) => (
                <Input
                  {...control}
                  list="sent-parameters"
                  autoComplete="off"
                  placeholder={preset?.parameters[field] ?? "Not read"}
                  value={value}
                  onChange={({ target }) => onChange(target.value)}
                />
              )}
            </Field>
          ))}
        </FieldRow>
        <datalist id="sent-parameters">
          {[...new Set(sent)].map((name) => (
            <option key={name} value={name} />
          ))}
        </datalist>
        {!all && (
          <Button size="small" onClick={() => setAll(true)}>
            More parameters
          </Button>
        )}
      </FieldGroup>
      <FieldGroup title="Statuses">
        <RowsField<StatusRow>
          name="status_mapping"
          label="The network’s own words"
          hint={`The preset knows: ${known.join(", ")}.`}
          noun="status"
          blank={{ word: "", status: "approved" }}
          most={100}
        >
          {(row, change) => (
            <>
              <Input
                aria-label="Word"
                className="w-32 flex-1"
                value={row.word}
                onChange={({ target }) => change({ word: target.value })}
              />
              means
              <Select
                aria-label="Meaning"
                className="w-32"
                options={STATUSES}
                value={row.status}
                onChange={({ target }) => change({ status: target.value as Status })}
              />
            </>
          )}
        </RowsField>
        <SelectField
          name="default_status"
          label="A postback with no status is"
          options={[
            { value: "", label: `As the preset says: ${preset?.default_status ?? "flagged"}` },
            ...STATUSES,
          ]}
        />
      </FieldGroup>
    </div>
  );
}
