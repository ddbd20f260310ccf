import { useMutation } from "@tanstack/react-query";
import { History } from "lucide-react";
import { useFormContext, useWatch } from "react-hook-form";
import { answer, api } from "@/api/client";
import { messageOf } from "@/api/errors";
import { CAMPAIGNS } from "@/features/campaigns/resource";
import { CREATIVES } from "@/features/creatives/resource";
import { CONFIGS } from "@/features/postback-configs/resource";
import { PROVIDERS } from "@/features/providers/resource";
import { PUBLISHERS } from "@/features/publishers/resource";
import { SOURCES } from "@/features/sources/resource";
import { valuesFrom } from "@/kit/form/editor";
import { Field, FieldGroup, FieldRow } from "@/kit/form/field";
import { DurationField, NumberField, SelectField } from "@/kit/form/fields";
import { PickerField, TagsField } from "@/kit/form/list-fields";
import { optionsOf, recordsOf } from "@/kit/pickers/choices";
import { COUNTRIES } from "@/kit/pickers/standard-choices";
import { Notice } from "@/kit/states";
import { Button } from "@/kit/ui/button";
import { Select } from "@/kit/ui/input";
import { BacktestResult } from "./backtest";
import { ConditionsField, SamplesField } from "./measure-fields";
import { useMeasures, type Level, type Rule } from "./resource";
import { LEVELS } from "./words";

type Definition = Pick<
  Rule,
  | "level"
  | "scope"
  | "conditions"
  | "samples"
  | "action"
  | "free_source_ids"
  | `${"cooldown" | "interval"}_seconds`
>;

export const BLANK_DEFINITION: Definition = {
  level: "source",
  scope: {
    source_ids: [],
    publisher_ids: [],
    campaign_ids: [],
    creative_ids: [],
    postback_config_ids: [],
    provider_ids: [],
    subids: [],
    countries: [],
  },
  conditions: [{ metric: "cohort_roi", window: "7d", day: 7, operator: "<", value: -0.5 }],
  samples: [{ metric: "cohort_cost", window: "7d", day: 7, at_least: 50 }],
  action: { type: "alert", cap: "daily", percent: null, minimum: null, maximum: null },
  free_source_ids: [],
  cooldown_seconds: 86_400,
  interval_seconds: 300,
};

const ACTIONS: { value: Rule["action"]["type"]; label: string; levels?: Level[] }[] = [
  { value: "alert", label: "Alert" },
  { value: "pause", label: "Pause it", levels: ["source", "campaign", "creative"] },
  { value: "block_subid", label: "Put it on the source’s blocklist", levels: ["subid"] },
  { value: "change_cap", label: "Change its cap", levels: ["campaign"] },
];
const SCOPES = [
  { name: "source_ids", label: "Sources", choices: recordsOf(SOURCES) },
  { name: "publisher_ids", label: "Publishers", choices: recordsOf(PUBLISHERS) },
  { name: "campaign_ids", label: "Campaigns", choices: recordsOf(CAMPAIGNS) },
  { name: "creative_ids", label: "Creatives", choices: recordsOf(CREATIVES) },
  { name: "postback_config_ids", label: "Affiliate networks", choices: recordsOf(CONFIGS) },
  { name: "provider_ids", label: "Providers", choices: recordsOf(PROVIDERS) },
  { name: "countries", label: "Countries", choices: COUNTRIES },
] as const;

const actionsFor = (level: Level) => ACTIONS.filter(({ levels }) => levels?.includes(level) ?? true);

export function DefinitionFields() {
  const rule = useWatch() as Definition;
  const { setValue } = useFormContext<Definition>();
  const measures = useMeasures();
  const used = [...rule.conditions, ...rule.samples].flatMap(({ metric }) => measures[metric] ?? []);
  // A value that no longer fits stays in sight, so that it can be taken out.
  const narrows = (name: keyof Rule["scope"]) =>
    rule.scope[name].length > 0 || (used.length > 0 && used.every(({ scopes }) => scopes.includes(name)));
  const scopes = SCOPES.filter(({ name }) => narrows(name));
  return (
    <>
      <FieldRow>
        <Field<Level> name="level" label="Judge">
          {(control, level, onChange) => (
            <Select
              {...control}
              options={Object.entries(LEVELS).map(([value, label]) => ({ value, label }))}
              value={level}
              onChange={({ target }) => {
                const chosen = target.value as Level;
                onChange(chosen);
                if (!actionsFor(chosen).some(({ value }) => value === rule.action.type)) {
                  setValue("action.type", "alert");
                }
              }}
            />
          )}
        </Field>
      </FieldRow>
      <FieldGroup title="When">
        <ConditionsField level={rule.level} />
        <SamplesField level={rule.level} />
      </FieldGroup>
      <FieldGroup title="Then">
        <FieldRow>
          <SelectField name="action.type" label="Action" options={actionsFor(rule.level)} />
          {rule.action.type === "change_cap" && <CapFields />}
          <DurationField
            name="cooldown_seconds"
            label="Cooldown"
            hint="Before it fires on the same one again."
          />
          <DurationField name="interval_seconds" label="Check every" />
        </FieldRow>
      </FieldGroup>
      {scopes.length > 0 && (
        <FieldGroup title="Only for">
          <FieldRow>
            {scopes.map(({ name, ...field }) => (
              <PickerField key={name} {...field} name={`scope.${name}`} multiple placeholder="All" />
            ))}
            {narrows("subids") && <TagsField name="scope.subids" label="Subids" placeholder="All" />}
            {used.some((measure) => measure.needs_costs) && (
              <PickerField
                name="free_source_ids"
                label="Sources whose traffic is free"
                choices={recordsOf(SOURCES)}
                multiple
                placeholder="None"
                hint="For any other, the rule waits until each day’s costs are imported."
              />
            )}
          </FieldRow>
        </FieldGroup>
      )}
      <DraftBacktest rule={valuesFrom(BLANK_DEFINITION, rule)} />
    </>
  );
}

function CapFields() {
  return (
    <>
      <SelectField name="action.cap" label="Cap" options={optionsOf("daily", "hourly", "total")} />
      <NumberField name="action.percent" label="Change in percent" placeholder="20 or -50" />
      <FieldRow>
        <NumberField name="action.minimum" label="Never below" />
        <NumberField name="action.maximum" label="Never above" />
      </FieldRow>
    </>
  );
}

function DraftBacktest({ rule }: { rule: Definition }) {
  const test = useMutation({
    mutationFn: (body: Definition) => answer(api.POST("/api/v1/automation-rules/backtest", { body })),
  });
  const current = JSON.stringify(test.variables) === JSON.stringify(rule);
  return (
    <FieldGroup title="Try it">
      <Button icon={History} busy={test.isPending} onClick={() => test.mutate(structuredClone(rule))}>
        Backtest over 7 days
      </Button>
      {current && test.error && <Notice tone="bad">{messageOf(test.error)}</Notice>}
      {current && test.data && <BacktestResult backtest={test.data} level={rule.level} />}
    </FieldGroup>
  );
}
