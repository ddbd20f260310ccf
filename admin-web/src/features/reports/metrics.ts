/** The report's metrics as the console shows them. Tables, tiles and charts all read this list. */
import type { Schemas } from "@/api/client";
import { formatCount, formatMoney, formatRate } from "@/kit/format";
import type { Column } from "@/kit/table/columns";

export type Metrics = Schemas["Metrics"];
export type MetricId = keyof Metrics;

export interface Metric {
  label: string;
  help: string;
  format?: (amount: number | null) => string;
  /** A ratio has no value, rather than zero, where nothing happened. */
  ratio?: boolean;
  lowerIsBetter?: boolean;
  /** Counts subscriptions, which belong to no campaign, creative or launch. */
  ofAudience?: boolean;
}

// prettier-ignore
const DESCRIBED: Partial<Record<MetricId, Metric>> = {
  enqueued: { label: "Enqueued", help: "Recipients dealt with so far: sent or skipped" },
  sent: { label: "Sent", help: "Recipients tried, each counted once however often it is retried" },
  success: { label: "Success", help: "Accepted by the push service" },
  fail: { label: "Fail", help: "Refused, or out of retries", lowerIsBetter: true },
  invalid_endpoints: { label: "Invalid", help: "The push service no longer knows the subscription", lowerIsBetter: true },
  unknown: { label: "Unknown", help: "No answer came. The push may have arrived, so it is not repeated", lowerIsBetter: true },
  skipped: { label: "Skipped", help: "Not tried, because the subscriber had left or a cap held", lowerIsBetter: true },
  retries: { label: "Retries", help: "Attempts put off until later", lowerIsBetter: true },
  impressions: { label: "Impressions", help: "Notifications shown" },
  clicks: { label: "Clicks", help: "Notifications clicked" },
  ctr: { label: "CTR", help: "Clicks per impression", format: formatRate, ratio: true },
  closes: { label: "Closes", help: "Notifications dismissed", lowerIsBetter: true },
  fallbacks: { label: "Fallbacks", help: "Pushes that showed the source’s fallback notification", lowerIsBetter: true },
  conversions: { label: "Conversions", help: "Approved, on the date of their first postback" },
  revenue: { label: "Revenue", help: "Of approved conversions, in the reporting currency", format: formatMoney },
  pending_conversions: { label: "Pending", help: "Conversions that the network has yet to decide" },
  pending_revenue: { label: "Pending revenue", help: "Of undecided conversions. Not part of revenue", format: formatMoney },
  rejected_conversions: { label: "Rejected", help: "Conversions that the network refused", lowerIsBetter: true },
  unresolved_revenue: { label: "Unresolved revenue", help: "Approved, but traced to no subscriber. Not part of revenue", format: formatMoney, lowerIsBetter: true },
  subscribed: { label: "Subscribed", help: "First subscriptions and returns", ofAudience: true },
  unique_subscribed: { label: "Unique subscribed", help: "First subscriptions", ofAudience: true },
  unsubscribed: { label: "Unsubscribed", help: "Left by choice, or found gone", ofAudience: true, lowerIsBetter: true },
  unsubscribe_rate: { label: "Unsubscribe rate", help: "Unsubscribed per subscribed", format: formatRate, ratio: true, ofAudience: true, lowerIsBetter: true },
  visits: { label: "Visits", help: "Visits by browsers that were not subscribed", ofAudience: true },
  unsupported: { label: "Unsupported", help: "Visits by browsers that cannot receive pushes", ofAudience: true, lowerIsBetter: true },
  prompt_shown: { label: "Prompted", help: "Visits that were asked, by the soft prompt or the browser’s", ofAudience: true },
  permission_accepted: { label: "Accepted", help: "Visits that allowed notifications", ofAudience: true },
  permission_denied: { label: "Denied", help: "Visits that declined, blocked or dismissed a prompt", ofAudience: true, lowerIsBetter: true },
  opt_in_rate: { label: "Opt-in rate", help: "Subscribed per visit", format: formatRate, ratio: true, ofAudience: true },
  custom_events: { label: "Site events", help: "What sites reported of their subscribers", ofAudience: true },
};

export const METRIC_IDS = Object.keys(DESCRIBED) as MetricId[];
export const DELIVERY_METRIC_IDS = METRIC_IDS.filter((id) => !DESCRIBED[id]?.ofAudience);

export const CONVERSION_METRIC_IDS = METRIC_IDS.filter((id) => /conversions|revenue/.test(id));

export const metric = (id: MetricId) => ({ label: id, help: "", format: formatCount, ...DESCRIBED[id] });

type Figures = Partial<Record<MetricId, unknown>> | null | undefined;

/** Also reads an amount that the API sends as a decimal string. */
export const amountOf = (figures: Figures, id: MetricId) =>
  figures?.[id] == null ? null : Number(figures[id]);

export const formatMetric = (figures: Figures, id: MetricId) => metric(id).format(amountOf(figures, id));

/** A column for each of `offered`. Those in `shown` are on until the user chooses otherwise. */
export function metricColumns<Row>(
  figuresOf: (row: Row) => Figures,
  shown: MetricId[],
  offered = METRIC_IDS,
) {
  return offered.map((id): Column<Row> => ({
    id,
    header: metric(id).label,
    help: metric(id).help,
    numeric: true,
    hidden: !shown.includes(id),
    cell: (row) => formatMetric(figuresOf(row), id),
    total: (totals) => formatMetric(totals, id),
  }));
}
