/** The rows of a rule's conditions and of its minimum sample. */
import type { Schemas } from "@/api/client";
import { RowsField } from "@/kit/form/rows-field";
import { Input, Select } from "@/kit/ui/input";
import { useMeasures, type Level, type Measure } from "./resource";
import { OPERATORS, SUFFIXES } from "./words";

type Condition = Schemas["AutomationRuleView"]["conditions"][number];
type Sample = Schemas["AutomationRuleView"]["samples"][number];
type Measured = Pick<Condition, "metric" | "window" | "day">;

const COMPARISONS = Object.entries(OPERATORS).map(([value, label]) => ({ value, label }));
const UNITS = [
  { value: "m", label: "minutes" },
  { value: "h", label: "hours" },
  { value: "d", label: "whole days" },
  { value: "today", label: "today" },
];

const wholeDaysOnly = (measure?: Measure) => measure?.family === "cohort" || !!measure?.needs_costs;

/** The window and day that are nearest to the present ones and fit the metric. */
function fitted(row: Measured, metric: string, measure?: Measure): Measured {
  const day = measure?.family === "cohort" ? (row.day ?? 7) : null;
  if (measure?.momentary) return { metric, day, window: "now" };
  if (measure?.family === "inserts") return { metric, day, window: "5m" };
  if (wholeDaysOnly(measure) && !row.window.endsWith("d")) return { metric, day, window: "3d" };
  return { metric, day, window: row.window === "now" ? "24h" : row.window };
}

function useFirstRow(level: Level, preferred: string) {
  const measures = useMeasures();
  const fits = (id: string) => measures[id]?.levels.includes(level);
  const metric = [preferred, "postbacks", "failed_syncs"].find(fits) ?? preferred;
  return fitted({ metric, window: "3d", day: null }, metric, measures[metric]);
}

export function ConditionsField({ level }: { level: Level }) {
  const first = useFirstRow(level, "roi");
  return (
    <RowsField<Condition>
      name="conditions"
      label="All of these hold"
      noun="condition"
      blank={{ ...first, operator: "<", value: 0 }}
      most={6}
      hint="Minutes and hours run up to now. Whole days end at the last midnight."
    >
      {(row, change) => (
        <>
          <MeasuredInputs level={level} row={row} change={change} />
          <span className="flex items-center gap-2">
            is
            <Select
              aria-label="Comparison"
              className="w-14"
              options={COMPARISONS}
              value={row.operator}
              onChange={({ target }) => change({ operator: target.value as Condition["operator"] })}
            />
            <Amount metric={row.metric} value={row.value} onChange={(value) => change({ value })} />
          </span>
        </>
      )}
    </RowsField>
  );
}

export function SamplesField({ level }: { level: Level }) {
  const first = useFirstRow(level, "sent");
  return (
    <RowsField<Sample>
      name="samples"
      label="And there is enough to go on"
      noun="minimum"
      blank={{ ...first, at_least: 100 }}
      most={3}
      hint="A rule that acts needs at least one minimum."
    >
      {(row, change) => (
        <>
          <MeasuredInputs level={level} row={row} change={change} />
          <span className="flex items-center gap-2 whitespace-nowrap">
            is at least
            <Amount metric={row.metric} value={row.at_least} onChange={(at_least) => change({ at_least })} />
          </span>
        </>
      )}
    </RowsField>
  );
}

function MeasuredInputs(props: {
  level: Level;
  row: Measured;
  change: (changes: Partial<Measured>) => void;
}) {
  const { level, row, change } = props;
  const measures = useMeasures();
  const measure = measures[row.metric];
  const options = Object.entries(measures)
    // One that is left from another level stays in sight, so that its error can be mended.
    .filter(([id, { levels }]) => levels.includes(level) || id === row.metric)
    .map(([value, { label }]) => ({ value, label }))
    .sort((a, b) => a.label.localeCompare(b.label));
  const unit = row.window === "today" ? "today" : row.window.slice(-1);
  const count = row.window.replace(/\D/g, "");
  return (
    <>
      <Select
        aria-label="Metric"
        title={measure?.description}
        className="w-48"
        options={options}
        value={row.metric}
        onChange={({ target }) => change(fitted(row, target.value, measures[target.value]))}
      />
      {measure?.family === "cohort" && (
        <span className="flex items-center gap-2 whitespace-nowrap">
          by day
          <Input
            aria-label="Day of the cohort"
            type="number"
            min={0}
            className="w-16"
            value={row.day ?? ""}
            onChange={({ target }) => change({ day: target.value ? target.valueAsNumber : null })}
          />
        </span>
      )}
      {row.window !== "now" && (
        <span className="flex items-center gap-2 whitespace-nowrap">
          over
          {unit !== "today" && (
            <Input
              aria-label="Length of the window"
              type="number"
              min={1}
              className="w-16"
              value={count}
              onChange={({ target }) => change({ window: target.value + unit })}
            />
          )}
          {wholeDaysOnly(measure) ? (
            <span>{measure?.family === "cohort" ? "days of sign-ups" : "whole days"}</span>
          ) : (
            <Select
              aria-label="Unit of the window"
              className="w-28"
              options={UNITS}
              value={unit}
              onChange={({ target: { value } }) =>
                change({ window: value === "today" ? value : (count || "1") + value })
              }
            />
          )}
        </span>
      )}
    </>
  );
}

/** A rate is typed in percent and sent as a fraction. An empty box is sent as null, which the server names. */
function Amount(props: { metric: string; value: number; onChange: (value: number) => void }) {
  const unit = useMeasures()[props.metric]?.unit;
  const scale = unit === "percent" ? 100 : 1;
  const tidy = (value: number) => Number(value.toPrecision(12));
  return (
    <>
      <Input
        aria-label="Value"
        type="number"
        step="any"
        className="w-24"
        value={Number.isFinite(props.value) ? tidy(props.value * scale) : ""}
        onChange={({ target }) => props.onChange(tidy(target.valueAsNumber / scale))}
      />
      {unit && SUFFIXES[unit]}
    </>
  );
}
