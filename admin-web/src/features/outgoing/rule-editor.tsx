import { useWatch } from "react-hook-form";
import type { CreateOf } from "@/api/resources";
import { useCan } from "@/api/session";
import { CAMPAIGNS } from "@/features/campaigns/resource";
import { PUBLISHERS } from "@/features/publishers/resource";
import { SOURCES } from "@/features/sources/resource";
import { Editor } from "@/kit/form/editor";
import { Field, FieldGroup, FieldRow } from "@/kit/form/field";
import { SelectField, TextField } from "@/kit/form/fields";
import { required } from "@/kit/form/form";
import { PickerField, TagsField } from "@/kit/form/list-fields";
import { MacroUrlField } from "@/kit/form/macro-url-field";
import { humanize } from "@/kit/format";
import { recordsOf } from "@/kit/pickers/choices";
import { Notice } from "@/kit/states";
import { Input } from "@/kit/ui/input";
import { useUrlState } from "@/kit/url-state";
import { OUTGOING_RULES } from "./resource";

type Values = CreateOf<"outgoing-rules">;

const BLANK: Values = {
  name: "",
  trigger: "subscribe",
  publisher_id: null,
  source_id: null,
  campaign_id: null,
  channels: [],
  event_types: [],
  statuses: { approved: "approved" },
  method: "GET",
  url: "",
};
const TRIGGERS = [
  { value: "subscribe", label: "A new subscription" },
  { value: "conversion", label: "A conversion, or a change of one" },
];
const METHODS = [
  { value: "GET", label: "GET" },
  { value: "POST", label: "POST, with the URL’s query as a form" },
];
const OF_SUBSCRIBER =
  "token1 token2 token3 token4 token5 subid channel source_id publisher_id country language device os browser timestamp postback_id";
const OF_CONVERSION =
  "status payout currency conversion_id transaction_id event_type click_id campaign_id creative_id";

export function RuleEditor() {
  return (
    <Editor
      resource={OUTGOING_RULES}
      blank={BLANK}
      rules={{ name: required(), url: required() }}
      afterCreating={() => "/outgoing"}
    >
      <RuleFields />
    </Editor>
  );
}

function RuleFields() {
  const [trigger, campaign, eventTypes] = useWatch<Values, ["trigger", "campaign_id", "event_types"]>({
    name: ["trigger", "campaign_id", "event_types"],
  });
  const onConversion = trigger === "conversion";
  const creating = useUrlState()[0].get("edit") === "new";
  const seesUrl = useCan()("outgoing:write");
  return (
    <>
      <FieldRow>
        <TextField name="name" label="Name" />
        <fieldset disabled={!creating} className="min-w-0">
          <SelectField name="trigger" label="Sent on" options={TRIGGERS} />
        </fieldset>
      </FieldRow>
      <FieldGroup title="Only for">
        <FieldRow>
          <PickerField
            name="publisher_id"
            label="Publisher"
            choices={recordsOf(PUBLISHERS)}
            placeholder="Any"
            empty={null}
          />
          <PickerField
            name="source_id"
            label="Source"
            choices={recordsOf(SOURCES)}
            placeholder="Any"
            empty={null}
          />
          {/* A value left from the other trigger stays in sight, so that its error can be mended. */}
          {(onConversion || campaign) && (
            <PickerField
              name="campaign_id"
              label="Campaign"
              choices={recordsOf(CAMPAIGNS)}
              placeholder="Any"
              empty={null}
            />
          )}
          {(onConversion || !!eventTypes?.length) && (
            <TagsField name="event_types" label="Event types" placeholder="Any" />
          )}
        </FieldRow>
        <TagsField
          name="channels"
          label="Channels"
          placeholder="Any"
          hint="Tells traffic sources apart when one site buys from several."
        />
      </FieldGroup>
      <FieldGroup title="Receiver">
        {seesUrl ? (
          <MacroUrlField
            name="url"
            label="URL"
            placeholder="https://network.example/postback?id={traffic_click_id}"
            macros={`traffic_click_id ${onConversion ? `${OF_CONVERSION} ` : ""}${OF_SUBSCRIBER}`.split(" ")}
            hint="{traffic_click_id} is the traffic source’s own click id. A URL that has it is not called for a subscriber who came without one."
          />
        ) : (
          <Notice>The URL may hold a secret, so only those who can edit it see it.</Notice>
        )}
        <SelectField name="method" label="Method" options={METHODS} />
        {onConversion && <StatusesField />}
      </FieldGroup>
    </>
  );
}

function StatusesField() {
  return (
    <Field<Record<string, string>>
      name="statuses"
      label="The receiver’s word for each status"
      hint="It fills {status}. A status with no word is not sent."
    >
      {(control, words, onChange) => (
        <div className="grid grid-cols-3 gap-2">
          {["pending", "approved", "rejected"].map((status, index) => (
            <label key={status} className="text-muted-foreground space-y-1 text-xs">
              <span>{humanize(status)}</span>
              <Input
                {...(index ? {} : control)}
                aria-label={`Word for ${status}`}
                className="text-foreground"
                placeholder="Not sent"
                value={words[status] ?? ""}
                onChange={({ target }) =>
                  onChange(
                    Object.fromEntries(
                      Object.entries({ ...words, [status]: target.value }).filter(([, word]) => word),
                    ),
                  )
                }
              />
            </label>
          ))}
        </div>
      )}
    </Field>
  );
}
