import { Plus, Trash2 } from "lucide-react";
import { useFieldArray, useWatch } from "react-hook-form";
import { useSearchParams } from "react-router";
import type { CreateOf } from "@/api/resources";
import { CAMPAIGNS } from "@/features/campaigns/resource";
import { LimitField } from "@/features/caps/fields";
import { Editor } from "@/kit/form/editor";
import { FieldGroup, FieldRow } from "@/kit/form/field";
import { DateTimeField, NumberField, SelectField, TextField } from "@/kit/form/fields";
import { required } from "@/kit/form/form";
import { PickerField } from "@/kit/form/list-fields";
import { optionsOf, recordsOf } from "@/kit/pickers/choices";
import { Button, IconButton } from "@/kit/ui/button";
import { useDebounced } from "@/kit/use-debounced";
import { NotificationPreview, type Notification } from "./preview";
import { CREATIVES } from "./resource";
import { TargetUrlField } from "./target-url-field";

const MAX_BUTTONS = 2;

export const BLANK_CREATIVE: CreateOf<"creatives"> = {
  campaign_id: "",
  name: undefined,
  status: "active",
  title: "",
  body: "",
  target_url: "",
  icon_url: null,
  image_url: null,
  badge_url: null,
  buttons: [],
  vibration: [],
  weight: 1,
  total_cap: 0,
  daily_cap: 0,
  valid_from: null,
  valid_to: null,
};

export function CreativeEditor({ campaignId }: { campaignId?: string }) {
  const creating = useSearchParams()[0].get("edit") === "new";
  return (
    <Editor
      resource={CREATIVES}
      placement="wide"
      // A name that was only ever the title keeps following it.
      complete={(changed, { name, title }) => ({
        ...(name === title && { name: changed.title }),
        ...changed,
      })}
      blank={{ ...BLANK_CREATIVE, campaign_id: campaignId ?? "" }}
      rules={{ campaign_id: required("Choose a campaign."), title: required(), target_url: required() }}
    >
      <div className="grid grid-cols-1 items-start gap-6 md:grid-cols-[minmax(0,1fr)_minmax(0,24rem)]">
        <div className="space-y-4">
          {creating && !campaignId && (
            <PickerField name="campaign_id" label="Campaign" choices={recordsOf(CAMPAIGNS)} />
          )}
          <Wording />
          <TargetUrlField />
          <FieldRow>
            <TextField
              name="icon_url"
              label="Icon URL"
              type="url"
              nullable
              hint="Square, 192 pixels or more."
            />
            <TextField
              name="image_url"
              label="Image URL"
              type="url"
              nullable
              hint="Twice as wide as it is high."
            />
          </FieldRow>
          <Buttons />
          <FieldGroup title="Rotation">
            <FieldRow>
              <SelectField name="status" label="Status" options={optionsOf("active", "paused", "archived")} />
              <NumberField name="weight" label="Weight" hint="Its share among the campaign’s creatives." />
              <LimitField
                name="total_cap"
                label="Pushes in all"
                hint="At a cap, the other creatives take its share."
              />
              <LimitField name="daily_cap" label="Pushes a day" />
              <DateTimeField name="valid_from" label="Valid from" />
              <DateTimeField name="valid_to" label="Valid until" />
              <TextField name="name" label="Name in reports" placeholder="Same as the title" />
              <TextField
                name="badge_url"
                label="Badge URL"
                type="url"
                nullable
                hint="Android’s small one-colour icon."
              />
            </FieldRow>
          </FieldGroup>
        </div>
        <LivePreview />
      </div>
    </Editor>
  );
}

function Wording() {
  const [title, body] = useWatch<Notification, ["title", "body"]>({ name: ["title", "body"] });
  const length = (text: string, fits: number) =>
    `${[...text].length} characters. About ${fits} fit on a phone.`;
  return (
    <>
      <TextField name="title" label="Title" hint={length(title, 35)} />
      <TextField name="body" label="Body" multiline hint={length(body, 80)} />
    </>
  );
}

function Buttons() {
  const { fields, append, remove } = useFieldArray<Notification>({ name: "buttons" });
  return (
    <>
      {fields.map(({ id }, index) => (
        <div key={id} className="grid grid-cols-[1fr_2fr_auto] items-start gap-2">
          <TextField name={`buttons.${index}.title`} label={`Button ${index + 1}`} />
          <TextField
            name={`buttons.${index}.url`}
            label={`URL of button ${index + 1}`}
            nullable
            placeholder="The target URL"
          />
          <IconButton
            label={`Remove button ${index + 1}`}
            icon={Trash2}
            className="mt-6.5"
            onClick={() => remove(index)}
          />
        </div>
      ))}
      {fields.length < MAX_BUTTONS && (
        <Button size="small" icon={Plus} onClick={() => append({ title: "" })}>
          Add a button
        </Button>
      )}
    </>
  );
}

function LivePreview() {
  const notification = useWatch() as Notification;
  // Or every prefix of an address being typed would be fetched.
  const icon_url = useDebounced(notification.icon_url, 500);
  const image_url = useDebounced(notification.image_url, 500);
  return (
    <div className="md:sticky md:top-0">
      <NotificationPreview notification={{ ...notification, icon_url, image_url }} />
    </div>
  );
}
