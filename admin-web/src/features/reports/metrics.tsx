/** The report's metrics as the console shows them. Tables, tiles and charts all read this list. */
import type { Schemas } from "@/api/client";
import { formatCount, formatMoney, formatPrice, formatRate, formatShare } from "@/kit/format";
import type { Column } from "@/kit/table/columns";

export type Metrics = Schemas["Metrics"];
export type MetricId = keyof Metrics | "active_subscribers";

export interface Metric {
  label: string;
  help: string;
  format?: (amount: number | null) => string;
  /** A ratio has no value, rather than zero, where nothing happened. */
  ratio?: boolean;
  lowerIsBetter?: boolean;
  /** Counts subscriptions, which belong to no campaign, creative or launch. */
  ofAudience?: boolean;
  /** Worked out from cost, and so an estimate wherever cost was spread. */
  ofCost?: boolean;
  /** Coloured by its sign. */
  signed?: boolean;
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
  throttled: { label: "Throttled", help: "Attempts that the push service answered with 406 or 429", lowerIsBetter: true },
  service_errors: { label: "Service errors", help: "Attempts that the push service answered with a 5xx status", lowerIsBetter: true },
  success_rate: { label: "Success rate", help: "Success per sent", format: formatRate, ratio: true },
  fail_rate: { label: "Fail rate", help: "Fail and unknown per sent", format: formatRate, ratio: true, lowerIsBetter: true },
  invalid_rate: { label: "Invalid rate", help: "Invalid per sent", format: formatRate, ratio: true, lowerIsBetter: true },
  impressions: { label: "Impressions", help: "Notifications shown" },
  clicks: { label: "Clicks", help: "Notifications clicked" },
  ctr: { label: "CTR", help: "Clicks per impression", format: formatRate, ratio: true },
  bot_clicks: { label: "Bot clicks", help: "Clicks flagged as no person’s. Not part of clicks", lowerIsBetter: true },
  closes: { label: "Closes", help: "Notifications dismissed", lowerIsBetter: true },
  fallbacks: { label: "Fallbacks", help: "Pushes that showed the source’s fallback notification", lowerIsBetter: true },
  postbacks: { label: "Postbacks", help: "Requests from networks, whatever came of them" },
  conversions: { label: "Conversions", help: "Approved by the network" },
  cvr: { label: "CVR", help: "Conversions per click", format: formatRate, ratio: true },
  revenue: { label: "Revenue", help: "From approved conversions and from bidders, in the reporting currency", format: formatMoney },
  cost: { label: "Spend", help: "What the traffic cost", format: formatMoney, lowerIsBetter: true, ofCost: true },
  publisher_earnings: { label: "Publisher earnings", help: "What publishers earned at their rates", format: formatMoney, lowerIsBetter: true },
  profit: { label: "Profit", help: "Revenue less spend and publisher earnings", format: formatMoney, ofCost: true, signed: true },
  roi: { label: "ROI", help: "Profit per spend", format: formatShare, ratio: true, ofCost: true, signed: true },
  roas: { label: "ROAS", help: "Revenue per spend", format: formatShare, ratio: true, ofCost: true },
  epc: { label: "EPC", help: "Revenue per click", format: formatPrice, ratio: true },
  rpm: { label: "RPM", help: "Revenue per thousand impressions", format: formatMoney, ratio: true },
  payout: { label: "Network payout", help: "The part of revenue that affiliate networks pay", format: formatMoney },
  dsp_revenue: { label: "DSP revenue", help: "The part of revenue that bidders pay", format: formatMoney },
  spread_cost: { label: "Spread spend", help: "The part of spend that was shared out to this row, not stated for it", format: formatMoney, lowerIsBetter: true },
  unallocated_cost: { label: "Unallocated spend", help: "The part of spend that had no subscribers or sends to be shared over", format: formatMoney, lowerIsBetter: true },
  pending_conversions: { label: "Pending", help: "Conversions that the network has yet to decide" },
  pending_revenue: { label: "Pending revenue", help: "Of undecided conversions. Not part of revenue", format: formatMoney },
  rejected_conversions: { label: "Rejected", help: "Conversions that the network refused", lowerIsBetter: true },
  unresolved_revenue: { label: "Unresolved revenue", help: "Approved, but traced to no subscriber. Not part of revenue", format: formatMoney, lowerIsBetter: true },
  subscribed: { label: "Subscribed", help: "First subscriptions and returns", ofAudience: true },
  unique_subscribed: { label: "Unique subscribed", help: "First subscriptions", ofAudience: true },
  active_subscribers: { label: "Active subscribers", help: "Active now, whatever the date range", ofAudience: true },
  cost_per_subscriber: { label: "Cost per subscriber", help: "Spend per subscribed", format: formatPrice, ratio: true, ofAudience: true, ofCost: true, lowerIsBetter: true },
  revenue_per_subscriber: { label: "Revenue per subscriber", help: "Revenue per subscribed", format: formatPrice, ratio: true, ofAudience: true },
  profit_per_subscriber: { label: "Profit per subscriber", help: "Profit per subscribed", format: formatPrice, ratio: true, ofAudience: true, ofCost: true, signed: true },
  profit_per_unique_subscriber: { label: "Profit per unique subscriber", help: "Profit per first subscription", format: formatPrice, ratio: true, ofAudience: true, ofCost: true, signed: true },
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

const MARKS: MetricId[] = ["spread_cost", "unallocated_cost"];

export const REPORT_METRIC_IDS = Object.keys(DESCRIBED) as MetricId[];
/** Those that every list with metrics has. */
export const METRIC_IDS: MetricId[] = REPORT_METRIC_IDS.filter((id) => id !== "active_subscribers");
export const DELIVERY_METRIC_IDS = METRIC_IDS.filter((id) => !DESCRIBED[id]?.ofAudience);

export const CONVERSION_METRIC_IDS = METRIC_IDS.filter((id) => /(conversions|(?<!dsp_)revenue)$/.test(id));

export const metric = (id: MetricId) => ({ label: id, help: "", format: formatCount, ...DESCRIBED[id] });

export type Figures = Partial<Record<MetricId, unknown>> | null | undefined;

/** Also reads an amount that the API sends as a decimal string. */
export const amountOf = (figures: Figures, id: MetricId) =>
  figures?.[id] == null ? null : Number(figures[id]);

export const formatMetric = (figures: Figures, id: MetricId) => metric(id).format(amountOf(figures, id));

/** What to ask a report for, so that `ids` can be shown with their marks. */
export const withMarks = (ids: MetricId[]): MetricId[] => [
  ...new Set([...ids, ...(ids.some((id) => metric(id).ofCost) ? MARKS : [])]),
];

/** A metric's value, with ≈ if spend was spread to it and * if some spend could not be. */
export function Figure({ figures, id }: { figures: Figures; id: MetricId }) {
  const { ofCost, signed } = metric(id);
  const amount = amountOf(figures, id);
  const [spread, unallocated] = MARKS.map((mark) => !!ofCost && amount !== null && !!amountOf(figures, mark));
  const notes = [
    spread && `${formatMetric(figures, "spread_cost")} of the spend was shared out, not stated for this row.`,
    unallocated &&
      `${formatMetric(figures, "unallocated_cost")} of the spend had no subscribers or sends to be shared over.`,
  ];
  return (
    <span
      title={notes.filter(Boolean).join(" ") || undefined}
      className={signed ? toneOf(amount) : undefined}
    >
      {spread && <span className="text-muted-foreground mr-0.5 font-normal">≈</span>}
      {formatMetric(figures, id)}
      {unallocated && <span className="text-muted-foreground font-normal">*</span>}
    </span>
  );
}

export const toneOf = (amount: number | null) =>
  !amount ? undefined : amount > 0 ? "text-good" : "text-bad";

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
    cell: (row) => <Figure figures={figuresOf(row)} id={id} />,
    total: (totals) => <Figure figures={totals} id={id} />,
  }));
}
