import { useQuery } from "@tanstack/react-query";
import { ChartLine, GitCompareArrows } from "lucide-react";
import { download } from "@/api/client";
import { BlockButton, useBlocking } from "@/features/blocklists/row-button";
import { Page } from "@/kit/page";
import { usePreferences } from "@/kit/preferences";
import { Empty } from "@/kit/states";
import type { Column } from "@/kit/table/columns";
import { DataTable } from "@/kit/table/data-table";
import { useTableState } from "@/kit/table/table-state";
import { useRange } from "@/kit/time/range";
import { RangePicker } from "@/kit/time/range-picker";
import { Button } from "@/kit/ui/button";
import { Select } from "@/kit/ui/input";
import { Segmented } from "@/kit/ui/segmented";
import { useUrlState } from "@/kit/url-state";
import { BreakDown } from "./break-down";
import { Change } from "./change";
import { isRecurring, isTime, type ReportRow } from "./dimensions";
import { REPORT_FILTERS } from "./filters";
import { groupColumn, keepIfGroupedBy, keyOf } from "./group-column";
import { GroupingBar, useGroups } from "./grouping-bar";
import { MarksNote } from "./marks-note";
import { metric, metricColumns, REPORT_METRIC_IDS, withMarks, type Figures, type MetricId } from "./metrics";
import { compared, reportQuery, within, type Scope } from "./query";
import { Trends } from "./trends";
import { VIEWS } from "./views";

const REVENUE_DATES = [
  { value: "", label: "Revenue on conversion date" },
  { value: "click", label: "Revenue on click date" },
];

function withChange(column: Column<ReportRow>): Column<ReportRow> {
  const id = column.id as MetricId;
  return {
    ...column,
    exports: id === "active_subscribers" ? [id] : [id, `previous_${id}`],
    cell: (row) => (
      <>
        {column.cell(row)}
        <Change id={id} now={row} then={row.previous} />
      </>
    ),
    total: (totals) => (
      <>
        {column.total?.(totals)}
        <Change id={id} now={totals} then={totals.previous as Figures} />
      </>
    ),
  };
}

export default function ReportsPage() {
  const range = useRange();
  const [params, change] = useUrlState();
  const charted = usePreferences((preferences) => preferences.reportChart);
  const view = VIEWS.find(({ value }) => value === params.get("view")) ?? VIEWS[0];
  const comparing = params.has("compare");
  const byClick = params.get("revenue_date") === "click";
  const grouping = useGroups(view.groupBy ?? "day");
  const { groups } = grouping;
  const time = groups.find(isTime);
  const figures = metricColumns((row: ReportRow) => row, view.columns, REPORT_METRIC_IDS);
  const state = useTableState({
    id: `reports ${view.value}`,
    columns: [...groups.map(groupColumn), ...(comparing ? figures.map(withChange) : figures)],
    fixed: groups.length,
    filters: REPORT_FILTERS,
    sort: time ? `-${time.id}` : (groups.find(isRecurring)?.id ?? `-${view.columns[0]}`),
  });
  const scope = { ...state.filtering, ...(byClick && { revenue_date: "click" }) } as Scope;
  const shown = state.visible.slice(groups.length).map(({ id }) => id as MetricId);
  const selection = {
    ...scope,
    ...within(range),
    ...(comparing && compared(range)),
    sort: state.sort,
    group_by: groups.map(({ id }) => id),
    metrics: withMarks(shown),
  };
  const query = useQuery({
    ...reportQuery({ ...selection, ...state.paging }),
    select: ({ rows, total, totals, previous_totals }) => ({
      items: rows,
      total,
      totals: { ...totals, previous: previous_totals },
    }),
    placeholderData: keepIfGroupedBy(groups),
  });
  const blocking = useBlocking(query.data?.items, scope);
  const ofAds = ["campaign_id", "creative_id", "launch_id"].some((name) => name in scope);
  const [lead, ...tiles] = view.tiles;

  function chooseView(value: string) {
    const groupBy = VIEWS.find((one) => one.value === value)?.groupBy ?? params.get("group_by") ?? undefined;
    change({ view: value, group_by: groupBy, columns: undefined, sort: undefined, page: undefined }, true);
  }

  return (
    <Page
      title="Reports"
      actions={
        <>
          <Segmented label="Standard reports" options={VIEWS} value={view.value} onChange={chooseView} />
          <Button icon={ChartLine} onClick={() => usePreferences.setState({ reportChart: !charted })}>
            {charted ? "Hide chart" : "Show chart"}
          </Button>
          <RangePicker />
        </>
      }
    >
      {charted && (
        <Trends metrics={[lead, ...tiles.filter((id) => !(ofAds && metric(id).ofAudience))]} scope={scope} />
      )}
      <div className="flex flex-wrap items-center justify-between gap-2">
        <GroupingBar {...grouping} />
        <div className="flex items-center gap-2">
          <Select
            aria-label="Date of revenue"
            className="w-auto md:min-h-7 md:text-xs"
            options={REVENUE_DATES}
            value={byClick ? "click" : ""}
            onChange={({ target }) => change({ revenue_date: target.value })}
          />
          <Button
            size="small"
            icon={GitCompareArrows}
            title="With as many days just before"
            aria-pressed={comparing}
            className="aria-pressed:bg-accent aria-pressed:text-link"
            onClick={() => change({ compare: comparing ? undefined : "before" })}
          >
            Compare
          </Button>
        </div>
      </div>
      <DataTable
        label="Report"
        state={state}
        query={query}
        rowId={keyOf(groups)}
        onExport={() =>
          download(
            "reports/export",
            { ...selection, columns: state.exported },
            `report-${range.from}-to-${range.to}.csv`,
          )
        }
        rowEnd={(row) => (
          <>
            <BlockButton row={row} blocking={blocking} />
            <BreakDown row={row} groups={groups} />
          </>
        )}
        empty={
          <Empty title="Nothing happened in this range">Choose a longer range, or launch a campaign.</Empty>
        }
      />
      <MarksNote rows={query.data?.items} />
    </Page>
  );
}
