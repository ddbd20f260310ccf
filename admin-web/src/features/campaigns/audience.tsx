import { PUBLISHERS } from "@/features/publishers/resource";
import { SOURCES } from "@/features/sources/resource";
import { BROWSERS, DEVICES, PLATFORMS } from "@/features/subscribers/traits";
import { FieldRow } from "@/kit/form/field";
import { PickerField, TagsField } from "@/kit/form/list-fields";
import { ANY_TEXT, recordsOf, useChosen, type Choices } from "@/kit/pickers/choices";
import { COUNTRIES, LANGUAGES } from "@/kit/pickers/standard-choices";
import { Facts } from "@/kit/ui/card";
import type { Campaign } from "./resource";

/** The filters that are lists. The form and the summary both read this. */
const LISTS = [
  { name: "source_ids", label: "Sources", choices: recordsOf(SOURCES) },
  { name: "publisher_ids", label: "Publishers", choices: recordsOf(PUBLISHERS) },
  { name: "countries", label: "Countries", choices: COUNTRIES },
  { name: "languages", label: "Languages", choices: LANGUAGES },
  { name: "device_types", label: "Devices", choices: DEVICES },
  { name: "platforms", label: "Platforms", choices: PLATFORMS },
  { name: "browsers", label: "Browsers", choices: BROWSERS },
  { name: "channels", label: "Channels", choices: ANY_TEXT },
  { name: "subids", label: "Subids", choices: ANY_TEXT },
] as const;

const NAMES_SHOWN = 8;

export const EVERYONE = Object.fromEntries(LISTS.map(({ name }) => [name, []]));

export function AudienceFields() {
  return (
    <>
      <p className="text-muted-foreground text-xs">A subscriber must match every filter that you set.</p>
      <FieldRow>
        {LISTS.map(({ name, label, choices }) =>
          choices === ANY_TEXT ? (
            <TagsField key={name} name={`filters.${name}`} label={label} placeholder="All" />
          ) : (
            <PickerField
              key={name}
              name={`filters.${name}`}
              label={label}
              choices={choices}
              multiple
              placeholder="All"
            />
          ),
        )}
      </FieldRow>
    </>
  );
}

export function AudienceSummary({ campaign }: { campaign: Campaign }) {
  const facts = LISTS.filter(({ name }) => campaign.filters[name].length).map(
    ({ name, label, choices }) =>
      [label, <Names key={name} choices={choices} values={campaign.filters[name]} />] as const,
  );
  const owner = campaign.publisher_name && { "Only for": campaign.publisher_name };
  return (
    <Facts
      facts={
        facts.length || owner
          ? { ...owner, ...Object.fromEntries(facts) }
          : { Filters: "None: every active subscriber" }
      }
    />
  );
}

function Names({ choices, values }: { choices: Choices; values: string[] }) {
  const names = useChosen(choices, values.slice(0, NAMES_SHOWN)).map((option) => option.label);
  return names.join(", ") + (values.length > NAMES_SHOWN ? ` and ${values.length - NAMES_SHOWN} more` : "");
}
