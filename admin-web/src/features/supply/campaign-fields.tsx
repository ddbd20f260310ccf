import { useWatch } from "react-hook-form";
import { useReportingCurrency } from "@/features/currencies/money";
import { DSPS } from "@/features/dsps/resource";
import { PROVIDERS } from "@/features/providers/resource";
import { useList } from "@/api/resources";
import { FieldRow } from "@/kit/form/field";
import { DurationField, SelectField, TextField } from "@/kit/form/fields";
import { PickerField } from "@/kit/form/list-fields";
import { recordsOf } from "@/kit/pickers/choices";

export const BLANK_SUPPLY = {
  type: "self_served" as const,
  dsp_config_ids: [],
  dsp_floor_cpm: "0",
  creative_provider_config_id: null,
  creative_provider_feed: "",
  creative_sync_interval: null,
};

const TYPES = [
  { value: "self_served", label: "Self-served", hint: "Shows its own creatives to its audience." },
  { value: "dsp", label: "DSP", hint: "DSPs bid on each push. With no bid, it shows its own creatives." },
  { value: "custom", label: "Custom", hint: "Sent by API call, to the subscribers that the call names." },
];

export const TYPE_FILTER = { id: "type", label: "Type", choices: { options: TYPES } };

export function TypeFields() {
  const type = useWatch({ name: "type" }) as string;
  const currency = useReportingCurrency();
  return (
    <>
      <SelectField
        name="type"
        label="Type"
        options={TYPES}
        hint={TYPES.find(({ value }) => value === type)?.hint}
      />
      {type === "dsp" && (
        <FieldRow>
          <PickerField name="dsp_config_ids" label="DSPs" choices={recordsOf(DSPS)} multiple />
          <TextField
            name="dsp_floor_cpm"
            label={`Floor, ${currency} per 1,000`}
            hint="Set it to what your own creatives earn."
          />
        </FieldRow>
      )}
    </>
  );
}

function SyncFields({ providerId }: { providerId: string }) {
  const provider = useList(PROVIDERS.name, { id: [providerId] }).data?.items[0];
  return (
    <FieldRow>
      <DurationField
        name="creative_sync_interval"
        label="Sync every"
        hint="Empty for the provider’s interval."
      />
      {provider?.endpoint_config.url.includes("{feed}") && (
        <TextField name="creative_provider_feed" label="Feed" hint="Fills {feed} in the provider’s URL." />
      )}
    </FieldRow>
  );
}

export function ProviderChoice() {
  const providerId = useWatch({ name: "creative_provider_config_id" }) as string | null;
  return (
    <>
      <PickerField
        name="creative_provider_config_id"
        label="Sync creatives from"
        choices={recordsOf(PROVIDERS)}
        empty={null}
        placeholder="No provider"
      />
      {providerId && <SyncFields providerId={providerId} />}
    </>
  );
}
