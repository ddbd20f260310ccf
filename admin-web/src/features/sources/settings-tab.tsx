import { VAPID_KEYS } from "@/features/vapid-keys/resource";
import { FieldRow } from "@/kit/form/field";
import { TextField } from "@/kit/form/fields";
import { PickerField } from "@/kit/form/list-fields";
import { RecordForm } from "@/kit/form/record-form";
import { recordsOf } from "@/kit/pickers/choices";
import { LANGUAGES, TIME_ZONES } from "@/kit/pickers/standard-choices";
import { Card } from "@/kit/ui/card";
import { BLANK_SOURCE, SOURCE_RULES, SourceFields } from "./fields";
import { SOURCES, type Source } from "./resource";

const EDITED = {
  ...BLANK_SOURCE,
  slug: "",
  vapid_key_id: "",
  default_language: "",
  default_timezone: "",
  post_subscribe_redirect_url: null,
  post_denied_redirect_url: null,
};

export function SettingsTab({ source }: { source: Source }) {
  return (
    <RecordForm resource={SOURCES} record={source} blank={EDITED} rules={SOURCE_RULES}>
      <div className="grid items-start gap-3 lg:grid-cols-2">
        <Card title="General">
          <SourceFields />
          <TextField name="slug" label="Slug" />
        </Card>
        <Card title="Subscribing">
          <PickerField
            name="vapid_key_id"
            label="VAPID key"
            choices={recordsOf(VAPID_KEYS, { status: ["active"] })}
            hint="For new subscribers. Existing ones keep the key that they subscribed under."
          />
          <FieldRow>
            <PickerField
              name="default_language"
              label="Default language"
              choices={LANGUAGES}
              empty=""
              placeholder="None"
            />
            <PickerField name="default_timezone" label="Default time zone" choices={TIME_ZONES} />
          </FieldRow>
          <TextField
            name="post_subscribe_redirect_url"
            label="Redirect after subscribing"
            type="url"
            nullable
            placeholder="Stay on the page"
          />
          <TextField
            name="post_denied_redirect_url"
            label="Redirect after refusing"
            type="url"
            nullable
            placeholder="Stay on the page"
          />
        </Card>
      </div>
    </RecordForm>
  );
}
