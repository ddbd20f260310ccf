import { Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { useFieldArray, useWatch } from "react-hook-form";
import { useSearchParams } from "react-router";
import type { CreateOf } from "@/api/resources";
import type { CriterionName } from "@/features/audiences/criteria";
import { AudienceFields } from "@/features/audiences/fields";
import { CAMPAIGNS } from "@/features/campaigns/resource";
import { LimitField } from "@/features/caps/fields";
import { Editor } from "@/kit/form/editor";
import { FieldGroup, FieldRow } from "@/kit/form/field";
import { DateTimeField, NumberField, SelectField, TextField } from "@/kit/form/fields";
import { required } from "@/kit/form/form";
import { PickerField } from "@/kit/form/list-fields";
import { optionsOf, recordsOf } from "@/kit/pickers/choices";
import { Button, IconButton } from "@/kit/ui/button";
import { Segmented } from "@/kit/ui/segmented";
import { useDebounced } from "@/kit/use-debounced";
import { ImageField } from "./image-field";
import { worded, type Worded } from "./macros";
import { CreativeNotices } from "./notices";
import { NotificationPreview, type Notification } from "./preview";
import { CREATIVES } from "./resource";
import { TargetUrlField } from "./target-url-field";
import { Variants, Wording } from "./wording";

const MACRO_VIEWS = [
  { value: "sample", label: "Sample values" },
  { value: "fallbacks", label: "Fallbacks" },
] as const;
const MAX_BUTTONS = 2;
const TRAITS: CriterionName[] = [
  "source_ids",
  "countries",
  "languages",
  "channels",
  "device_types",
  "platforms",
  "browsers",
];
const NO_TRAITS = Object.fromEntries(TRAITS.map((name) => [name, []]));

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
  priority: 0,
  daily_cap_per_subscription: 0,
  total_cap_per_subscription: 0,
  targeting_overrides: { ...NO_TRAITS, exclude: NO_TRAITS },
  language: "en",
  variants: [],
};

export function CreativeEditor({ campaignId }: { campaignId?: string }) {
  const id = useSearchParams()[0].get("edit");
  const creating = id === "new";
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
          {id && !creating && <CreativeNotices id={id} />}
          <Wording />
          <TargetUrlField />
          <FieldRow>
            <ImageField name="icon_url" noun="Icon" hint="Square, 192 pixels or more." />
            <ImageField name="image_url" noun="Image" hint="Twice as wide as it is high." />
          </FieldRow>
          <Buttons />
          <Variants />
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
              <LimitField name="total_cap_per_subscription" label="Times to a subscriber in all" />
              <LimitField name="daily_cap_per_subscription" label="Times to a subscriber a day" />
              <DateTimeField name="valid_from" label="Valid from" />
              <DateTimeField name="valid_to" label="Valid until" />
              <TextField name="name" label="Name in reports" placeholder="Same as the title" />
              <NumberField
                name="priority"
                label="Boost"
                hint="Points added to its score, from −100 to 100."
              />
              <ImageField name="badge_url" noun="Badge" hint="Android’s small one-colour icon." />
            </FieldRow>
          </FieldGroup>
          <AudienceFields name="targeting_overrides" usual={[]} offered={TRAITS} />
        </div>
        <LivePreview />
      </div>
    </Editor>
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
  const creative = useWatch() as Worded;
  const [language, setLanguage] = useState("");
  const [known, setKnown] = useState<"sample" | "fallbacks">("sample");
  // Or every prefix of an address being typed would be fetched.
  const icon_url = useDebounced(creative.icon_url, 500);
  const image_url = useDebounced(creative.image_url, 500);
  const languages = [...new Set([creative, ...creative.variants].map((one) => one.language).filter(Boolean))];
  const [sample, fallbacks] = [worded(creative, language, true), worded(creative, language, false)];
  return (
    <div className="space-y-3 md:sticky md:top-0">
      <div className="flex flex-wrap gap-2 empty:hidden">
        {languages.length > 1 && (
          <Segmented
            label="Language of the preview"
            options={languages.map((value) => ({ value, label: value }))}
            value={languages.includes(language) ? language : creative.language}
            onChange={setLanguage}
          />
        )}
        {JSON.stringify(sample) !== JSON.stringify(fallbacks) && (
          <Segmented label="Macros in the preview" options={MACRO_VIEWS} value={known} onChange={setKnown} />
        )}
      </div>
      <NotificationPreview
        notification={{ ...(known === "sample" ? sample : fallbacks), icon_url, image_url }}
      />
    </div>
  );
}
