import { CAMPAIGNS } from "@/features/campaigns/resource";
import { DELIVERY_METRIC_IDS } from "@/features/reports/metrics";
import { PerformanceTable } from "@/features/reports/performance-table";
import { DASH } from "@/kit/format";
import { oneOf, recordsOf } from "@/kit/pickers/choices";
import { columnsFor } from "@/kit/table/columns";
import { TextLink } from "@/kit/ui/button";
import { LAUNCH_ACTIONS } from "./actions";
import { durationOf } from "./launch-card";
import { LAUNCHES, UNFINISHED, type Launch } from "./resource";

const column = columnsFor<Launch>();
const COLUMNS = [
  column.custom(
    "number",
    "Launch",
    (launch) => <TextLink to={LAUNCHES.link(launch)}>#{launch.number}</TextLink>,
    { newestFirst: true },
  ),
  column.link("campaign_name", "Campaign", (launch) => `/campaigns/${launch.campaign_id}`),
  column.status(),
  column.text("status_reason", "Reason", { hidden: true }),
  column.time("created_at", "Started"),
  column.custom("finished_at", "Took", (launch) => durationOf(launch) ?? DASH, {
    numeric: true,
    sortable: false,
    exports: ["started_at", "finished_at"],
  }),
  column.count("audience_total", "Audience"),
];

const STATUS_FILTER = {
  id: "status",
  label: "Status",
  choices: oneOf(...UNFINISHED, "completed", "cancelled", "failed"),
};
const CAMPAIGN_FILTER = { id: "campaign_id", label: "Campaign", choices: recordsOf(CAMPAIGNS) };
const ROUTINE_FILTER = {
  id: "routine",
  label: "Routine",
  choices: {
    options: [
      { value: "true", label: "Sequence steps and best times" },
      { value: "false", label: "All others" },
    ],
  },
};

/** Every launch, or one campaign's. Those of sequences and best times are left out unless `routine` is set. */
export function LaunchesTable({ campaignId, routine }: { campaignId?: string; routine?: boolean }) {
  const kinds = routine ? [] : [ROUTINE_FILTER];
  return (
    <PerformanceTable
      allTime
      resource={LAUNCHES}
      columns={COLUMNS.filter(({ id }) => !campaignId || id !== "campaign_name")}
      metrics={["sent", "success", "impressions", "clicks", "ctr", "conversions", "revenue"]}
      offered={DELIVERY_METRIC_IDS}
      filters={campaignId ? [STATUS_FILTER, ...kinds] : [STATUS_FILTER, CAMPAIGN_FILTER, ...kinds]}
      scope={
        campaignId ? { campaign_id: [campaignId], ...(routine && { routine: [false, true] }) } : undefined
      }
      rowActions={LAUNCH_ACTIONS}
      refreshSeconds={5}
      empty="A launch sends a campaign to its audience once. Start one with a campaign’s Launch button."
    />
  );
}
