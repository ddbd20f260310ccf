import { useState } from "react";
import { updateRecord, type UpdateOf } from "@/api/resources";
import { SOURCES } from "@/features/sources/resource";
import { FieldGroup, FieldRow } from "@/kit/form/field";
import { SelectField } from "@/kit/form/fields";
import { Form } from "@/kit/form/form";
import { PickerField } from "@/kit/form/list-fields";
import { recordsOf } from "@/kit/pickers/choices";
import { TIME_ZONES } from "@/kit/pickers/standard-choices";
import { Button } from "@/kit/ui/button";
import { Card } from "@/kit/ui/card";
import { KeyField } from "./key-field";
import { Preview } from "./preview";
import { FORMATS, IMPORTS, type Import } from "./resource";

const REQUIRED = { endpoint: "Endpoint", p256dh: "Browser key (p256dh)", auth: "Auth secret" };
const FIELDS = {
  ...REQUIRED,
  vapid_public_key: "VAPID public key",
  subscribed_at: "Date subscribed",
  status: "Status",
  opted_in: "Opted in (yes or no)",
  enabled: "Enabled (yes or no)",
  disabled: "Unsubscribed (yes or no)",
  country: "Country code",
  region: "Region",
  city: "City",
  language: "Language",
  timezone: "Time zone",
  ip: "IP address",
  device: "Device",
  platform: "Platform",
  browser: "Browser",
  user_agent: "User agent",
  channel: "Channel",
  subid: "Subid",
  ...Object.fromEntries([1, 2, 3, 4, 5].map((number) => [`token${number}`, `Token ${number}`])),
  traffic_click_id: "Click ID",
  page_url: "Page",
  referrer: "Referrer",
  attributes: "Attributes (JSON)",
};
const DATE_ORDERS = [
  { value: "", label: "As the file shows" },
  { value: "day_first", label: "Day first (31/01/2025)" },
  { value: "month_first", label: "Month first (01/31/2025)" },
];

export function Draft({ record }: { record: Import }) {
  return (
    <div className="grid grid-cols-1 items-start gap-3 xl:grid-cols-[3fr_2fr]">
      <Preview record={record} />
      <Card title="How to read the file">
        <Choices record={record} />
      </Card>
    </div>
  );
}

function Choices({ record }: { record: Import }) {
  const [showsAll, setShowsAll] = useState(false);
  const { source_id, vapid_key_id, timezone } = record;
  const mapping = {
    ...Object.fromEntries(Object.keys(FIELDS).map((field) => [field, ""])),
    ...record.mapping,
  };
  const defaults = { source_id, vapid_key_id, timezone, date_order: record.date_order ?? "", mapping };
  const shown = Object.entries(FIELDS).filter(([field]) => showsAll || field in REQUIRED || mapping[field]);
  const columns = [
    { value: "", label: "Not in the file" },
    ...record.columns.map((column) => ({ value: column, label: column })),
  ];

  const save = (values: typeof defaults) =>
    updateRecord(IMPORTS.name, record.id, {
      ...values,
      date_order: values.date_order || null,
      mapping: Object.fromEntries(Object.entries(values.mapping).filter(([, column]) => column)),
    } as UpdateOf<"subscriber-imports">);

  return (
    <Form defaults={defaults} onSubmit={save} submitLabel="Save and preview">
      <div className="space-y-4">
        <PickerField name="source_id" label="Source" choices={recordsOf(SOURCES)} />
        <KeyField />
        <FieldRow>
          <SelectField name="date_order" label="Date order" options={DATE_ORDERS} />
          <PickerField name="timezone" label="Time zone of the dates" choices={TIME_ZONES} />
        </FieldRow>
        <FieldGroup title={record.format === "other" ? "Columns" : `Columns (${FORMATS[record.format]})`}>
          <FieldRow>
            {shown.map(([field, label]) => (
              <SelectField key={field} name={`mapping.${field}`} label={label} options={columns} />
            ))}
          </FieldRow>
          {!showsAll && (
            <Button size="small" onClick={() => setShowsAll(true)}>
              Show all fields
            </Button>
          )}
        </FieldGroup>
      </div>
    </Form>
  );
}
