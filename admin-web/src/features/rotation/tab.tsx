import { useWatch } from "react-hook-form";
import { CAMPAIGNS, type Campaign } from "@/features/campaigns/resource";
import { CREATIVES } from "@/features/creatives/resource";
import { FieldRow } from "@/kit/form/field";
import { NumberField, SelectField } from "@/kit/form/fields";
import { PickerField } from "@/kit/form/list-fields";
import { RecordForm } from "@/kit/form/record-form";
import { recordsOf } from "@/kit/pickers/choices";
import { Notice } from "@/kit/states";
import { Card } from "@/kit/ui/card";
import { RankingCard } from "./ranking";

type Mode = Campaign["creative_selection_mode"];

const MODES: Record<Mode, [label: string, meaning: string]> = {
  weighted_random: ["By weight", "Creatives are chosen in proportion to their weights."],
  round_robin: ["Round robin", "Each subscriber gets the creatives in turn, oldest to newest."],
  profit_ranked_rotation: [
    "Best score first",
    "Each subscriber gets the highest-scoring creative that it may have.",
  ],
  adaptive_profit_weighted: [
    "Adaptive",
    "Creatives are chosen by their chance of being the most profitable, allowing for late conversions.",
  ],
  fixed: ["Fixed", "Everybody gets the same creative, every time."],
};
const WEIGHTS = {
  profit: "Profit",
  revenue: "Revenue",
  conversions: "Conversions",
  ctr: "CTR",
  cvr: "CVR",
  epc: "EPC",
  fail_rate: "Few failures",
  unsubscribe_rate: "Few unsubscribes",
};

const optionsFrom = (labels: Record<string, string>) =>
  Object.entries(labels).map(([value, label]) => ({ value, label }));

export function RotationTab({ campaign }: { campaign: Campaign }) {
  return (
    <>
      <RankingCard campaignId={campaign.id} />
      <RecordForm
        resource={CAMPAIGNS}
        record={campaign}
        blank={{ creative_selection_mode: "", rotation: {} }}
      >
        <div className="grid grid-cols-1 items-start gap-3 xl:grid-cols-2">
          <Choosing campaign={campaign} />
          <Card title="Score">
            <p className="text-muted-foreground text-xs">
              Weights from 0 to 100, of which only the proportions matter. Each input is a rate, compared with
              the campaign’s average. The score orders the ranking and “Best score first”.
            </p>
            <div className="grid grid-cols-2 gap-4 sm:grid-cols-4">
              {Object.entries(WEIGHTS).map(([name, label]) => (
                <NumberField key={name} name={`rotation.score_weights.${name}`} label={label} />
              ))}
            </div>
            <FieldRow>
              <NumberField name="rotation.score_days" label="Days to look back" />
              <NumberField name="rotation.min_impressions" label="Impressions before it is ranked" />
            </FieldRow>
          </Card>
        </div>
      </RecordForm>
    </>
  );
}

function Choosing({ campaign }: { campaign: Campaign }) {
  const { creative_selection_mode: mode, rotation } = useWatch() as Campaign;
  const own = recordsOf(CREATIVES, { campaign_id: [campaign.id] });
  const cycling = rotation.repeats === "after_cycle";
  return (
    <Card title="Choosing a creative">
      <SelectField
        name="creative_selection_mode"
        label="Mode"
        hint={MODES[mode][1]}
        options={Object.entries(MODES).map(([value, [label]]) => ({ value, label }))}
      />
      <FieldRow>
        {mode === "fixed" ? (
          <>
            <PickerField
              name="rotation.fixed_creative_id"
              label="Creative"
              choices={own}
              empty={null}
              placeholder="The oldest active one"
            />
            <PickerField
              name="rotation.fallback_creative_id"
              label="For whoever cannot get it"
              choices={own}
              empty={null}
              placeholder="Skip them"
            />
          </>
        ) : (
          <>
            <SelectField
              name="rotation.repeats"
              label="A creative may come again"
              options={optionsFrom({ after_cycle: "Once all have been seen", any_time: "At any time" })}
            />
            {cycling && (
              <SelectField
                name="rotation.cycle"
                label="A new creative joins"
                options={optionsFrom({
                  dynamic_cycle: "At once",
                  strict_cycle: "Each subscriber’s next cycle",
                })}
              />
            )}
          </>
        )}
        <SelectField
          name="rotation.exposure"
          label="A creative counts as seen"
          options={optionsFrom({ sent: "When it is sent", impression: "When it is shown" })}
        />
        {mode.includes("profit") && (
          <NumberField name="rotation.exploration_percent" label="Percent for creatives on test" />
        )}
      </FieldRow>
      {cycling && !["fixed", "round_robin"].includes(mode) && (
        <Notice>
          Every subscriber gets each creative once before any comes again, so the mode decides only the order.
          To give the better ones more pushes in all, let a creative come again at any time.
        </Notice>
      )}
    </Card>
  );
}
