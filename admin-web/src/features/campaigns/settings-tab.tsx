import { PUBLISHERS } from "@/features/publishers/resource";
import { FieldRow } from "@/kit/form/field";
import { DateTimeField, DurationField, SelectField, TextField } from "@/kit/form/fields";
import { required } from "@/kit/form/form";
import { PickerField } from "@/kit/form/list-fields";
import { RecordForm } from "@/kit/form/record-form";
import { optionsOf, recordsOf } from "@/kit/pickers/choices";
import { Card } from "@/kit/ui/card";
import { CAMPAIGNS, type Campaign } from "./resource";

const EDITED = {
  name: "",
  description: "",
  publisher_id: null,
  ttl_seconds: 0,
  urgency: "",
  expires_at: null,
};

export function SettingsTab({ campaign }: { campaign: Campaign }) {
  return (
    <RecordForm resource={CAMPAIGNS} record={campaign} blank={EDITED} rules={{ name: required() }}>
      <div className="grid items-start gap-3 lg:grid-cols-2">
        <Card title="General">
          <TextField name="name" label="Name" />
          <TextField name="description" label="Description" multiline />
          <PickerField
            name="publisher_id"
            label="Only for publisher"
            choices={recordsOf(PUBLISHERS)}
            empty={null}
            placeholder="Any"
            hint="Keeps the campaign to one publisher’s subscribers, whatever its audience says."
          />
        </Card>
        <div className="grid gap-3">
          <DeliveryCard />
          <Card title="Expiry">
            <DateTimeField name="expires_at" label="Expires" />
            <p className="text-muted-foreground text-xs">
              What is unsent by then is dropped and counted, and no push waits past it for an offline browser.
            </p>
          </Card>
        </div>
      </div>
    </RecordForm>
  );
}

export function DeliveryCard() {
  return (
    <Card title="Delivery">
      <FieldRow>
        <DurationField
          name="ttl_seconds"
          label="Time to live"
          hint="How long a push waits for an offline browser."
        />
        <SelectField
          name="urgency"
          label="Urgency"
          options={optionsOf("very-low", "low", "normal", "high")}
          hint="Higher urgency may wake a device that is saving power."
        />
      </FieldRow>
    </Card>
  );
}
