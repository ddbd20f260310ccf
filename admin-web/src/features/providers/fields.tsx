import { useFormContext, useWatch } from "react-hook-form";
import { AuthFields, JsonField, NO_AUTH, PairsField, PathFields } from "@/features/supply/partner-fields";
import { Field, FieldGroup, FieldRow } from "@/kit/form/field";
import { CheckboxField, DurationField, NumberField, SelectField, TextField } from "@/kit/form/fields";
import { TagsField } from "@/kit/form/list-fields";
import { Select } from "@/kit/ui/input";
import { PROVIDER_TYPES } from "./resource";

const UNMAPPED = { status: "", daily_cap: "", total_cap: "", valid_from: "", valid_to: "", updated_at: "" };

export const BLANK_PROVIDER = {
  name: "",
  provider_type: "json" as const,
  endpoint_config: { url: "", auth: NO_AUTH, requests_per_minute: 120, timeout_seconds: 20 },
  secret: "",
  request_mapping: {
    method: "GET" as const,
    headers: {},
    body: {},
    limit: null,
    paging: {
      kind: "none" as const,
      parameter: "",
      first_page: 1,
      size_parameter: "",
      size: 100,
      next: "",
      total: "",
    },
  },
  response_mapping: {
    ...UNMAPPED,
    items: "",
    external_id: "id",
    title: "title",
    body: "body || description",
    target_url: "url",
    icon_url: "icon",
    image_url: "image",
    active_values: ["active", "true", "1"],
    url_replacements: {},
    url_suffix: "",
  },
  default_sync_interval: 3600,
  grace_seconds: 86_400,
  require_body: false,
  check_images: false,
};

const BACKSTAGE = "https://backstage.taboola.com/backstage";
const TYPES = Object.entries(PROVIDER_TYPES).map(([value, label]) => ({ value, label }));
const PAGINGS = [
  { value: "none", label: "One answer has everything" },
  { value: "page", label: "Page numbers" },
  { value: "offset", label: "Offsets" },
  { value: "cursor", label: "A cursor in the answer" },
  { value: "next_url", label: "The next URL in the answer" },
  { value: "link_header", label: "A Link header" },
];
const METHODS = ["GET", "POST"].map((value) => ({ value, label: value }));
const PATHS = {
  external_id: "ID",
  title: "Title",
  body: "Body",
  target_url: "Link",
  icon_url: "Icon",
  image_url: "Image",
  daily_cap: "Daily cap",
  total_cap: "Total cap",
  valid_from: "Start",
  valid_to: "End",
  updated_at: "Last changed",
  status: "Status",
};

function TypeField() {
  const form = useFormContext();
  function prefill(type: string) {
    if (type !== "taboola" || form.getValues("endpoint_config.url")) return;
    form.setValue("endpoint_config.url", `${BACKSTAGE}/api/1.0/YOUR-ACCOUNT/campaigns/{feed}/items/`);
    form.setValue("endpoint_config.auth.kind", "oauth2");
    form.setValue("endpoint_config.auth.token_url", `${BACKSTAGE}/oauth/token`);
  }
  return (
    <Field<string> name="provider_type" label="Type">
      {(control, value, onChange) => (
        <Select
          {...control}
          options={TYPES}
          value={value}
          onChange={({ target }) => {
            onChange(target.value);
            prefill(target.value);
          }}
        />
      )}
    </Field>
  );
}

function RequestFields() {
  const [method, kind] = useWatch({
    name: ["request_mapping.method", "request_mapping.paging.kind"],
  }) as string[];
  const paging = (name: string) => `request_mapping.paging.${name}`;
  return (
    <FieldGroup title="Request">
      <FieldRow>
        <SelectField name="request_mapping.method" label="Method" options={METHODS} />
        <SelectField name={paging("kind")} label="Paging" options={PAGINGS} />
        {["page", "offset", "cursor"].includes(kind ?? "") && (
          <TextField name={paging("parameter")} label="Paging parameter" placeholder={kind} />
        )}
        {kind === "page" && <NumberField name={paging("first_page")} label="First page" />}
        {(kind === "cursor" || kind === "next_url") && (
          <TextField name={paging("next")} label="Path to the next" placeholder="meta.next" />
        )}
        {kind !== "none" && (
          <>
            <TextField name={paging("size_parameter")} label="Page size parameter" placeholder="None" />
            <NumberField name={paging("size")} label="Page size" />
            <TextField
              name={paging("total")}
              label="Path to the total"
              hint="Shows up an incomplete answer."
            />
          </>
        )}
      </FieldRow>
      {method === "POST" && (
        <JsonField name="request_mapping.body" label="JSON body" placeholder='{"geo": "DE"}' />
      )}
      <PairsField
        name="request_mapping.headers"
        label="Other headers"
        separator=": "
        placeholder="Accept-Language: de"
      />
    </FieldGroup>
  );
}

function MappingFields() {
  const hasStatus = !!useWatch({ name: "response_mapping.status" });
  return (
    <FieldGroup title="Where the answer has each field">
      <TextField
        name="response_mapping.items"
        label="List of items"
        placeholder="The answer itself"
        hint="Paths are JMESPath, such as data.offers or images[0].url. An empty one is not synced."
      />
      <PathFields labels={PATHS} />
      {hasStatus && <TagsField name="response_mapping.active_values" label="Statuses that may be shown" />}
    </FieldGroup>
  );
}

export function ProviderFields({
  hasSecret = false,
  ofTemplate,
}: {
  hasSecret?: boolean;
  ofTemplate?: boolean;
}) {
  const isMapped = useWatch({ name: "provider_type" }) === "json";
  return (
    <div className="min-w-0 space-y-4">
      <FieldRow>
        {!ofTemplate && <TextField name="name" label="Name" />}
        <TypeField />
      </FieldRow>
      <TextField
        name="endpoint_config.url"
        label="URL"
        placeholder="https://api.example.com/offers"
        hint="Write {feed} for a part that differs from campaign to campaign."
      />
      <AuthFields oauth hasSecret={hasSecret} secretless={ofTemplate} />
      {isMapped && <RequestFields />}
      {isMapped && <MappingFields />}
      <FieldGroup title="Links">
        <TextField
          name="response_mapping.url_suffix"
          label="Add to each link"
          placeholder="sub1={click_id}"
          hint="Pass {click_id}, so that conversions can be traced."
        />
        <PairsField
          name="response_mapping.url_replacements"
          label="Replace in each link"
          separator=" => "
          placeholder="[clickid] => {click_id}"
          hint="For the provider’s own placeholders, one to a line."
        />
      </FieldGroup>
      <FieldGroup title="Syncing">
        <FieldRow>
          <DurationField
            name="default_sync_interval"
            label="Sync every"
            hint="Unless a campaign has its own."
          />
          <DurationField name="grace_seconds" label="Retire when missing for" />
          <NumberField name="endpoint_config.requests_per_minute" label="Requests a minute" />
          <NumberField name="endpoint_config.timeout_seconds" label="Seconds to wait for an answer" />
          <NumberField
            name="request_mapping.limit"
            label="Take only the first"
            placeholder="All, up to 1,000"
          />
        </FieldRow>
        <FieldRow>
          <CheckboxField name="require_body" label="An item needs a body" />
          <CheckboxField name="check_images" label="Check that images load" />
        </FieldRow>
      </FieldGroup>
    </div>
  );
}
