import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ChartLine, ListTree } from "lucide-react";
import { download } from "@/api/client";
import { Page } from "@/kit/page";
import { Picker } from "@/kit/pickers/picker";
import { usePreferences } from "@/kit/preferences";
import { Empty } from "@/kit/states";
import type { Column } from "@/kit/table/columns";
import { DataTable } from "@/kit/table/data-table";
import { useTableState } from "@/kit/table/table-state";
import { useRange } from "@/kit/time/range";
import { RangePicker } from "@/kit/time/range-picker";
import { Button, IconButton, TextLink } from "@/kit/ui/button";
import { useUrlState } from "@/kit/url-state";
import { dimension, isTime, type Dimension, type ReportRow } from "./dimensions";
import { REPORT_FILTERS } from "./filters";
import { dimensionChoices, GroupingBar } from "./grouping-bar";
import { metricColumns, type MetricId } from "./metrics";
import { reportQuery, within } from "./query";
import { Trends } from "./trends";

const DELIVERY: MetricId[] = [
  "sent",
  "success",
  "fail",
  "invalid_endpoints",
  "impressions",
  "clicks",
  "ctr",
  "closes",
  "conversions",
  "revenue",
  "pending_revenue",
];
const AUDIENCE: MetricId[] = ["subscribed", "unsubscribed"];

const groupColumn = ({ id, label, text, link }: Dimension): Column<ReportRow> => ({
  id,
  header: label,
  newestFirst: id === "day" || id === "hour",
  // The server would order these by id, which looks like no order at all.
  sortable: link && id !== "launch" ? false : undefined,
  cell(row) {
    if (!text(row))
      return <span className="text-muted-foreground font-normal">No {label.toLowerCase()}</span>;
    return (
      <span title={text(row)}>{link ? <TextLink to={link(row)}>{text(row)}</TextLink> : text(row)}</span>
    );
  },
});

export default function ReportsPage() {
  const range = useRange();
  const [params, change] = useUrlState();
  const charted = usePreferences((preferences) => preferences.reportChart);
  const asked = [...new Set(params.get("group_by")?.split(","))].flatMap((id) => dimension(id) ?? []);
  const groups = asked.length ? asked : [dimension("day")!];
  const time = groups.find(isTime);
  const state = useTableState({
    id: "reports",
    columns: [
      ...groups.map(groupColumn),
      ...metricColumns((row: ReportRow) => row, [...DELIVERY, ...AUDIENCE]),
    ],
    fixed: groups.length,
    filters: REPORT_FILTERS,
    sort: time ? `-${time.id}` : "-sent",
  });
  const selection = {
    ...state.filtering,
    ...within(range),
    sort: state.sort,
    group_by: groups.map(({ id }) => id),
  };
  const query = useQuery({
    ...reportQuery({ ...selection, ...state.paging }),
    select: ({ rows, ...rest }) => ({ items: rows, ...rest }),
    // Rows of another grouping would show under the wrong headings.
    placeholderData: (previous) =>
      groups.every(({ key }) => key in (previous?.rows[0] ?? {})) ? keepPreviousData(previous) : undefined,
  });
  const ofAds = ["campaign_id", "creative_id", "launch_id"].some((name) => name in state.filtering);
  const rowId = (row: ReportRow) =>
    JSON.stringify(Object.values(row).filter((value) => typeof value === "string"));

  function breakDown(row: ReportRow, by?: string) {
    const filters = groups
      .filter((group) => !isTime(group))
      .map(({ key }) => [key, [String(row[key])]] as const);
    const day = row.day && { range: `${row.day}..${row.day}` };
    change({ ...Object.fromEntries(filters), ...day, group_by: by, page: undefined }, true);
  }

  const canBreakDown = (row: ReportRow) => !row.hour && groups.every(({ key }) => row[key] != null);

  return (
    <Page
      title="Reports"
      actions={
        <>
          <Button icon={ChartLine} onClick={() => usePreferences.setState({ reportChart: !charted })}>
            {charted ? "Hide chart" : "Show chart"}
          </Button>
          <RangePicker />
        </>
      }
    >
      {charted && (
        <Trends
          metrics={[
            "sent",
            "success",
            "impressions",
            "clicks",
            "ctr",
            "conversions",
            "revenue",
            ...(ofAds ? [] : AUDIENCE),
          ]}
          scope={state.filtering}
        />
      )}
      <GroupingBar
        groups={groups}
        onChange={(ids) => change({ group_by: ids.join(","), page: undefined }, true)}
      />
      <DataTable
        label="Report"
        state={state}
        query={query}
        rowId={rowId}
        onExport={() => download("reports/export", selection, `report-${range.from}-to-${range.to}.csv`)}
        rowEnd={(row) =>
          canBreakDown(row) && (
            <Picker
              label="Break down by"
              align="end"
              choices={dimensionChoices(groups)}
              values={[]}
              onChange={([by]) => breakDown(row, by)}
              trigger={
                <IconButton
                  icon={ListTree}
                  label={`Break down ${groups.map(({ text }) => text(row)).join(", ")}`}
                />
              }
            />
          )
        }
        empty={
          <Empty title="Nothing happened in this range">Choose a longer range, or launch a campaign.</Empty>
        }
      />
    </Page>
  );
}
