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
  sdk_config: {},
  service_worker_config: {},
};

export function SettingsTab({ source }: { source: Source }) {
  return (
    <RecordForm resource={SOURCES} record={source} blank={EDITED} rules={SOURCE_RULES}>
      <div className="grid gap-3 lg:grid-cols-2">
        <Card title="General">
          <SourceFields />
          <TextField name="slug" label="Slug" />
        </Card>
        <Card title="Subscribing">
          <PickerField
            name="vapid_key_id"
            label="VAPID key"
            choices={recordsOf(VAPID_KEYS, { status: ["active"] })}
            hint="For new subscribers. Existing ones keep receiving under their own key, and move on their next visit."
          />
          <LocaleFields />
        </Card>
        <ScriptCards />
      </div>
    </RecordForm>
  );
}

export function LocaleFields() {
  return (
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
  );
}

export function ScriptCards() {
  return (
    <>
      <Card title="Tracking parameters">
        <p className="text-muted-foreground">
          Each {"{name}"} is filled from the landing URL. For <code>?zone=4417</code>, write{" "}
          <code>{"{zone}"}</code>. Tokens become macros of offer URLs, audience filters and report groupings.
        </p>
        <FieldRow>
          <TextField name="sdk_config.click_id_template" label="Traffic source’s click ID" />
          {[1, 2, 3, 4, 5].map((n) => (
            <TextField key={n} name={`sdk_config.token${n}_template`} label={`Token ${n}`} />
          ))}
        </FieldRow>
      </Card>
      <Card title="Service worker">
        <TextField name="service_worker_config.path" label="Path of the worker file" />
        <p className="text-muted-foreground">
          Browsers cancel a subscription whose pushes show nothing. When a push gets no ad within 2 seconds,
          the fallback is shown. It never counts as an impression.
        </p>
        <FieldRow>
          <TextField
            name="service_worker_config.fallback_title"
            label="Fallback title"
            placeholder="The site’s host name"
          />
          <TextField name="service_worker_config.fallback_body" label="Fallback text" />
          <TextField
            name="service_worker_config.fallback_icon_url"
            label="Fallback icon URL"
            type="url"
            nullable
          />
          <TextField
            name="service_worker_config.fallback_url"
            label="Fallback opens"
            type="url"
            nullable
            placeholder="The site’s home page"
          />
        </FieldRow>
      </Card>
    </>
  );
}
