import { useFormContext, useWatch } from "react-hook-form";
import { AuthFields, NO_AUTH, PathFields } from "@/features/supply/partner-fields";
import { Field, FieldGroup, FieldRow } from "@/kit/form/field";
import { NumberField, SelectField, TextField } from "@/kit/form/fields";
import { PickerField } from "@/kit/form/list-fields";
import { MacroUrlField } from "@/kit/form/macro-url-field";
import { COUNTRIES } from "@/kit/pickers/standard-choices";
import { Input, Select } from "@/kit/ui/input";
import { PROTOCOLS } from "./resource";

export const BLANK_DSP = {
  name: "",
  protocol: "openrtb" as const,
  endpoint_config: { url: "", auth: NO_AUTH, timeout_ms: 300 },
  secret: "",
  response_mapping: {
    items: "",
    price: "bid || cpc || price",
    title: "title",
    body: "descr || description",
    url: "url || link",
    icon: "icon",
    image: "image",
    win_url: "nurl",
    impression_url: "pixel",
  },
  pricing: "cpm" as const,
  currency: "USD",
  floor: "0",
  ceiling: "100",
  assumed_ctr: 0.005,
  countries: [],
  max_requests_per_second: 0,
};

// prettier-ignore
const MACROS = [
  "ip", "user_agent", "language", "country", "subscriber_id", "subscribed_at", "subscribed_on", "days", "source_id",
  "subid", "domain", "device", "os", "browser", "floor", "request_id", "secret",
];
const PRICINGS = [
  { value: "cpm", label: "1,000 impressions (CPM)" },
  { value: "cpc", label: "A click (CPC)" },
];
const PATHS = {
  price: "Price",
  title: "Title",
  body: "Body",
  url: "Link",
  icon: "Icon",
  image: "Image",
  win_url: "Win notice",
  impression_url: "Impression tracker",
};

export function DspFields({ hasSecret }: { hasSecret: boolean }) {
  const form = useFormContext();
  const [protocol, pricing] = useWatch({ name: ["protocol", "pricing"] }) as string[];
  const isFeed = protocol === "feed";
  return (
    <div className="min-w-0 space-y-4">
      <FieldRow>
        <TextField name="name" label="Name" />
        <Field<string> name="protocol" label="Protocol">
          {(control, value, onChange) => (
            <Select
              {...control}
              options={Object.entries(PROTOCOLS).map(([value, label]) => ({ value, label }))}
              value={value}
              onChange={({ target }) => {
                onChange(target.value);
                form.setValue("pricing", target.value === "feed" ? "cpc" : "cpm");
              }}
            />
          )}
        </Field>
      </FieldRow>
      <MacroUrlField
        name="endpoint_config.url"
        label="URL"
        macros={isFeed ? MACROS : []}
        placeholder={
          isFeed ? "https://feed.example.com/search?ip={ip}&ua={user_agent}" : "https://rtb.example.com/bid"
        }
      />
      <AuthFields hasSecret={hasSecret} />
      <FieldGroup title="Prices">
        <FieldRow>
          <SelectField name="pricing" label="A bid pays for" options={PRICINGS} />
          <TextField name="currency" label="Currency" />
          <TextField name="floor" label="Floor" hint="Lower bids are ignored." />
          <TextField name="ceiling" label="Ceiling" hint="Higher bids are taken for mistakes." />
          {pricing === "cpc" && (
            <Field<number> name="assumed_ctr" label="Assumed CTR, %" hint="Until its real CTR is known.">
              {(control, value, onChange) => (
                <Input
                  {...control}
                  type="number"
                  step="any"
                  value={Number.isFinite(value) ? Number((value * 100).toFixed(6)) : ""}
                  onChange={({ target }) => onChange(target.valueAsNumber / 100)}
                />
              )}
            </Field>
          )}
        </FieldRow>
      </FieldGroup>
      <FieldGroup title="When it is asked">
        <PickerField
          name="countries"
          label="Countries"
          choices={COUNTRIES}
          multiple
          placeholder="All countries"
        />
        <FieldRow>
          <NumberField name="endpoint_config.timeout_ms" label="Timeout, ms" hint="At most 300." />
          <NumberField
            name="max_requests_per_second"
            label="Requests a second"
            hint="Per process. 0 is unlimited."
          />
        </FieldRow>
      </FieldGroup>
      {isFeed && (
        <FieldGroup title="Where a listing has each field">
          <TextField
            name="response_mapping.items"
            label="Listings"
            placeholder="Found by themselves"
            hint="Paths are JMESPath. XML attributes and elements are read alike."
          />
          <PathFields labels={PATHS} />
        </FieldGroup>
      )}
    </div>
  );
}
