import { useFormContext, useWatch } from "react-hook-form";
import type { CreateOf } from "@/api/resources";
import { RULES } from "@/features/rules/resource";
import { Editor } from "@/kit/form/editor";
import { Field, FieldGroup, FieldRow } from "@/kit/form/field";
import { TextField } from "@/kit/form/fields";
import { required } from "@/kit/form/form";
import { PickerField } from "@/kit/form/list-fields";
import { optionsOf, recordsOf } from "@/kit/pickers/choices";
import { Button } from "@/kit/ui/button";
import { Select } from "@/kit/ui/input";
import { useUrlState } from "@/kit/url-state";
import { SUBSCRIPTIONS, TOPICS } from "./resource";

type Values = CreateOf<"alert-subscriptions">;

const NO_ADDRESS = { email: null, bot_token: null, chat_id: null, url: null, signing_key: null };
const BLANK: Values = {
  name: "",
  channel: "telegram",
  topics: ["alerts", "actions", "problems"],
  rule_ids: [],
  ...NO_ADDRESS,
};

const newKey = () => `whsec_${btoa(String.fromCharCode(...crypto.getRandomValues(new Uint8Array(32))))}`;

export function SubscriptionEditor() {
  return (
    <Editor
      resource={SUBSCRIPTIONS}
      blank={BLANK}
      rules={{ name: required() }}
      // An emptied box keeps the stored secret.
      complete={(changed) =>
        Object.fromEntries(Object.entries(changed).filter(([, value]) => value !== null))
      }
      afterCreating={() => "/alerts/subscriptions"}
    >
      <SubscriptionFields />
    </Editor>
  );
}

function SubscriptionFields() {
  const { setValue, reset, getValues } = useFormContext<Values>();
  const channel = useWatch<Values, "channel">({ name: "channel" });
  const creating = useUrlState()[0].get("edit") === "new";
  const sealed = {
    nullable: true,
    placeholder: creating ? undefined : "Stored. Type another to replace it.",
  };
  return (
    <>
      <FieldRow>
        <TextField name="name" label="Name" />
        <Field<string> name="channel" label="Channel">
          {(control, value) => (
            <Select
              {...control}
              disabled={!creating}
              options={optionsOf("telegram", "email", "webhook")}
              value={value}
              onChange={({ target }) =>
                reset(
                  { ...getValues(), ...NO_ADDRESS, channel: target.value as Values["channel"] },
                  { keepDefaultValues: true },
                )
              }
            />
          )}
        </Field>
      </FieldRow>
      {channel === "email" && <TextField name="email" label="Email address" type="email" nullable />}
      {channel === "telegram" && (
        <>
          <TextField
            {...sealed}
            name="bot_token"
            label="Bot token"
            hint="From @BotFather. It is never shown again."
          />
          <TextField
            name="chat_id"
            label="Chat ID"
            nullable
            placeholder="-1001234567890"
            hint="Add the bot to the group or channel first. For your own chat, send the bot /start."
          />
        </>
      )}
      {channel === "webhook" && (
        <>
          <TextField {...sealed} name="url" label="URL" type="url" hint="Only its host is shown again." />
          <TextField
            {...sealed}
            name="signing_key"
            label="Signing key"
            hint="Give it to the receiver now. It is never shown again."
          />
          <Button size="small" onClick={() => setValue("signing_key", newKey(), { shouldDirty: true })}>
            Generate a key
          </Button>
        </>
      )}
      <FieldGroup title="Tell it about">
        <PickerField name="topics" label="Topics" choices={{ options: TOPICS }} multiple />
        <PickerField
          name="rule_ids"
          label="Rules"
          choices={recordsOf(RULES)}
          multiple
          placeholder="All rules"
        />
      </FieldGroup>
    </>
  );
}
