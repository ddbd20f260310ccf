/** Rules and their figures in words. */
import { counted, DASH, formatDuration, formatMoney, humanize } from "@/kit/format";
import type { Firing, Level, Measure, Measures, Rule } from "./resource";

export const LEVELS: Record<Level, string> = {
  source: "Each source",
  subid: "Each subid of a source",
  campaign: "Each campaign",
  creative: "Each creative",
  postback_config: "Each affiliate network",
  provider: "Each creative provider",
  account: "The whole account",
};
export const OPERATORS = { "<": "<", "<=": "≤", "=": "=", ">=": "≥", ">": ">" };
export const SUFFIXES: Partial<Record<Measure["unit"], string>> = {
  percent: "%",
  seconds: " s",
  milliseconds: " ms",
};
const WINDOW_UNITS: Record<string, string> = { m: "minute", h: "hour", d: "day" };

const plain = new Intl.NumberFormat("en-US", { maximumFractionDigits: 2 });

export function formatAmount(amount: string | number | null, unit: Measure["unit"] = "number") {
  if (amount === null) return DASH;
  const value = Number(amount);
  if (unit === "money") return value && Math.abs(value) < 1 ? value.toFixed(4) : formatMoney(value);
  return plain.format(unit === "percent" ? value * 100 : value) + (SUFFIXES[unit] ?? "");
}

interface Measured {
  metric: string;
  window: string;
  day: number | null;
}

export function describeMeasured({ metric, window, day }: Measured, measures: Measures) {
  const label = measures[metric]?.label ?? metric;
  const unit = WINDOW_UNITS[window.slice(-1)];
  if (!unit) return window === "now" ? label : `${label} today`;
  const span = counted(parseInt(window), unit);
  return day === null ? `${label} over ${span}` : `${label} by day ${day}, over ${span} of sign-ups`;
}

export const describeTest = (operator: keyof typeof OPERATORS, value: number, measure?: Measure) =>
  `${OPERATORS[operator]} ${formatAmount(value, measure?.unit)}`;

export const describeConditions = ({ conditions }: Rule, measures: Measures) =>
  conditions
    .map(
      (it) => `${describeMeasured(it, measures)} ${describeTest(it.operator, it.value, measures[it.metric])}`,
    )
    .join(", and ");

export const describeSamples = ({ samples }: Rule, measures: Measures) =>
  samples
    .map((it) => `${describeMeasured(it, measures)} ${describeTest(">=", it.at_least, measures[it.metric])}`)
    .join(", and ");

export function describeAction({ action, level }: Rule) {
  if (action.type === "alert") return "Alert";
  if (action.type === "pause") return `Pause the ${level}`;
  if (action.type === "block_subid") return "Block the subid";
  const percent = action.percent ?? 0;
  return percent > 0
    ? `Raise the ${action.cap} cap by ${percent}%, up to ${formatAmount(action.maximum)}`
    : `Lower the ${action.cap} cap by ${-percent}%, down to ${formatAmount(action.minimum)}`;
}

export const describePace = (rule: Rule) =>
  `Every ${formatDuration(rule.interval_seconds)}, with a cooldown of ${formatDuration(rule.cooldown_seconds)}`;

export function describeChange(change: Firing["change"]) {
  if (!change) return "Alert";
  if (change.field === "status" || change.field === "blocklist")
    return change.field === "status" ? "Pause" : "Block";
  return `${humanize(change.field)} cap ${formatAmount(change.before)} → ${formatAmount(change.after)}`;
}
