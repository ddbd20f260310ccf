import { updateRecord } from "@/api/resources";
import { useCan } from "@/api/session";
import { CAMPAIGNS } from "@/features/campaigns/resource";
import { FieldRow } from "@/kit/form/field";
import { SelectField, TextField } from "@/kit/form/fields";
import { Form, required } from "@/kit/form/form";
import { PickerField } from "@/kit/form/list-fields";
import { recordsOf } from "@/kit/pickers/choices";
import { Card } from "@/kit/ui/card";
import { toast } from "@/kit/ui/toasts";
import { everyField, filledOnly } from "./mapping-fields";
import { CONFIGS, FIELD_LABELS, usePresets, type Config, type MappedField } from "./resource";
import { PostbackUrls } from "./urls";

const METHODS = [
  { value: "any", label: "GET and POST" },
  { value: "GET", label: "GET only" },
  { value: "POST", label: "POST only" },
];

export function SetupTab({ config }: { config: Config }) {
  const preset = usePresets()[config.preset];
  const { name, method, campaign_ids } = config;
  const defaults = { name, method, campaign_ids, macros: everyField(config.macros), signature_secret: "" };
  const read = (Object.keys(FIELD_LABELS) as MappedField[]).filter(
    (field, index) => config.parameter_mapping[field] || (index < 6 && preset?.parameters[field]),
  );

  async function save(_: unknown, { macros, ...changed }: Partial<typeof defaults>) {
    await updateRecord(CONFIGS.name, config.id, {
      ...changed,
      ...(macros && { macros: filledOnly(macros) }),
    });
    toast("Saved");
  }

  return (
    <>
      <Card title="Postback URL">
        <p className="text-muted-foreground">
          Paste this into the network. Then pass it our click ID in each creative’s link, as{" "}
          <code>{`${preset?.offer_parameter || "its_sub_parameter"}={click_id}`}</code>.
        </p>
        <PostbackUrls configId={config.id} />
      </Card>
      <Form
        key={config.updated_at}
        defaults={defaults}
        rules={{ name: required() }}
        readOnly={!useCan()(CONFIGS.write)}
        onSubmit={save}
      >
        <div className="grid grid-cols-1 items-start gap-3 xl:grid-cols-2">
          <Card title="The network’s macros">
            <p className="text-muted-foreground">
              What the URL has for each value, as the network’s own help spells it. A hyphen leaves one out.
            </p>
            <FieldRow>
              {read.map((field) => (
                <TextField
                  key={field}
                  name={`macros.${field}`}
                  label={`${FIELD_LABELS[field]} macro`}
                  placeholder={preset?.macros[field]}
                />
              ))}
            </FieldRow>
          </Card>
          <Card title="Settings">
            <FieldRow>
              <TextField name="name" label="Name" />
              <SelectField name="method" label="Method" options={METHODS} />
            </FieldRow>
            <PickerField
              name="campaign_ids"
              label="Campaigns"
              multiple
              placeholder="None"
              choices={recordsOf(CAMPAIGNS)}
            />
            <TextField
              name="signature_secret"
              label="Signature secret"
              placeholder={config.signed ? "Set. Type another to replace it." : "None"}
              hint="For a network that signs its requests. It is never shown again."
            />
          </Card>
        </div>
      </Form>
    </>
  );
}
