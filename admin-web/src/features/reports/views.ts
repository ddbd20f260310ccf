/** The standard reports: each is a set of columns, and of tiles above them. */
import type { MetricId } from "./metrics";

export interface View {
  value: string;
  label: string;
  columns: MetricId[];
  tiles: [MetricId, ...MetricId[]];
  /** Grouping that the view starts with. Default: the present one. */
  groupBy?: string;
}

// prettier-ignore
export const VIEWS: [View, ...View[]] = [
  {
    value: "overview",
    label: "Overview",
    columns: ["sent", "success", "impressions", "clicks", "ctr", "conversions", "revenue", "cost", "profit", "roi", "subscribed"],
    tiles: ["profit", "revenue", "cost", "roi", "sent", "clicks", "ctr", "conversions", "subscribed"],
  },
  {
    value: "money",
    label: "Money",
    columns: ["conversions", "cvr", "revenue", "cost", "publisher_earnings", "profit", "roi", "roas", "epc", "pending_revenue"],
    tiles: ["profit", "revenue", "cost", "publisher_earnings", "roi", "epc", "pending_revenue"],
  },
  {
    value: "audience",
    label: "Audience",
    columns: ["subscribed", "unique_subscribed", "active_subscribers", "cost_per_subscriber", "profit_per_subscriber", "unsubscribed", "unsubscribe_rate", "opt_in_rate"],
    tiles: ["subscribed", "cost_per_subscriber", "profit_per_subscriber", "opt_in_rate", "unsubscribed", "unsubscribe_rate"],
  },
  {
    value: "health",
    label: "Sender health",
    groupBy: "provider",
    columns: ["sent", "success_rate", "fail", "invalid_endpoints", "unknown", "skipped", "retries", "throttled", "service_errors", "fail_rate", "invalid_rate"],
    tiles: ["success_rate", "sent", "fail", "invalid_endpoints", "unknown", "retries", "throttled", "service_errors"],
  },
];
