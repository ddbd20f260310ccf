import { Plus } from "lucide-react";
import { useState } from "react";
import { useWatch } from "react-hook-form";
import { FieldGroup, FieldRow } from "@/kit/form/field";
import { DateTimeField, NumberField } from "@/kit/form/fields";
import { PickerField, TagsField } from "@/kit/form/list-fields";
import { ANY_TEXT } from "@/kit/pickers/choices";
import { Picker } from "@/kit/pickers/picker";
import { Button } from "@/kit/ui/button";
import { CRITERIA, isSet, type Criteria, type CriterionName } from "./criteria";
import { HistoryField } from "./history-field";

interface AudienceFieldsProps {
  /** The form's field that holds them. */
  name?: string;
  /** The filters that show from the start. */
  usual?: CriterionName[];
  /** Default: every filter. */
  offered?: CriterionName[];
}

export function AudienceFields({
  name = "filters",
  usual = ["segment_ids", "source_ids", "countries", "device_types"],
  offered,
}: AudienceFieldsProps) {
  return (
    <>
      <FieldGroup title="Include">
        <p className="text-muted-foreground text-xs">A subscriber must match every filter that you set.</p>
        <CriteriaFields name={name} usual={usual} offered={offered} />
      </FieldGroup>
      <FieldGroup title="Exclude">
        <p className="text-muted-foreground text-xs">
          A subscriber who matches any one of these is left out.
        </p>
        <CriteriaFields name={name} excluding usual={[]} offered={offered} />
      </FieldGroup>
    </>
  );
}

function CriteriaFields(props: AudienceFieldsProps & { name: string; excluding?: boolean }) {
  const { excluding, usual = [], offered } = props;
  const path = excluding ? `${props.name}.exclude` : props.name;
  const criteria = useWatch({ name: path }) as Criteria;
  // A field that is emptied stays, or it would vanish under the cursor.
  const [added, setAdded] = useState<string[]>(usual);
  const unshown = CRITERIA.map(({ name }) => name).filter(
    (name) => !added.includes(name) && isSet(criteria, name),
  );
  if (unshown.length) setAdded([...added, ...unshown]);
  const shown = added.flatMap((name) => CRITERIA.filter((criterion) => criterion.name === name));
  const others = CRITERIA.filter(({ name }) => !added.includes(name) && (offered?.includes(name) ?? true));
  const add = excluding ? "Add an exclusion" : "Add a filter";
  return (
    <>
      {shown.length > 0 && (
        <FieldRow>
          {shown.map((criterion) => (
            <CriterionField key={criterion.name} criterion={criterion} path={path} excluding={excluding} />
          ))}
        </FieldRow>
      )}
      {others.length > 0 && (
        <Picker
          label={add}
          choices={{ options: others.map(({ name, label }) => ({ value: name, label })) }}
          values={[]}
          onChange={(chosen) => setAdded([...added, ...chosen])}
          trigger={
            <Button size="small" icon={Plus}>
              {add}
            </Button>
          }
        />
      )}
    </>
  );
}

interface CriterionProps {
  criterion: (typeof CRITERIA)[number];
  path: string;
  excluding?: boolean;
}

function CriterionField({ criterion, path, excluding }: CriterionProps) {
  const field = (name: string, label: string) => ({
    name: `${path}.${name}`,
    label: excluding ? `Excluded ${label.toLowerCase()}` : label,
  });
  const whole = field(criterion.name, criterion.label);
  if ("choices" in criterion) {
    const placeholder = excluding ? "None" : "All";
    return criterion.choices === ANY_TEXT ? (
      <TagsField {...whole} placeholder={placeholder} />
    ) : (
      <PickerField {...whole} choices={criterion.choices} multiple placeholder={placeholder} />
    );
  }
  return (
    <div className="sm:col-span-2">
      {criterion.name === "history" ? (
        <HistoryField {...whole} />
      ) : criterion.name === "age" ? (
        <FieldRow>
          <NumberField {...field("min_age_days", "Age from day")} hint="The first 24 hours are day 0." />
          <NumberField {...field("max_age_days", "Age through day")} />
        </FieldRow>
      ) : (
        <FieldRow>
          <DateTimeField {...field("subscribed_from", "Subscriptions from")} />
          <DateTimeField {...field("subscribed_to", "Subscriptions before")} />
        </FieldRow>
      )}
    </div>
  );
}
