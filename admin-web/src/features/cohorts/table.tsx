import { useQuery } from "@tanstack/react-query";
import { download } from "@/api/client";
import { BlockButton, useBlocking } from "@/features/blocklists/row-button";
import { BreakDown } from "@/features/reports/break-down";
import { DIMENSIONS, isTime } from "@/features/reports/dimensions";
import { TOKEN_FILTERS } from "@/features/reports/filters";
import { groupColumn, keepIfGroupedBy, keyOf } from "@/features/reports/group-column";
import { GroupingBar, useGroups } from "@/features/reports/grouping-bar";
import { MarksNote } from "@/features/reports/marks-note";
import { within, type Scope } from "@/features/reports/query";
import { SUBSCRIBER_FILTERS } from "@/features/subscribers/filters";
import { Empty } from "@/kit/states";
import { DataTable } from "@/kit/table/data-table";
import { useTableState } from "@/kit/table/table-state";
import { useRange } from "@/kit/time/range";
import { Segmented } from "@/kit/ui/segmented";
import { useUrlState } from "@/kit/url-state";
import { cohortColumns, DAYS, HEATS } from "./columns";
import { Curves } from "./curves";
import { cohortQuery, type CohortRow } from "./query";

const FILTERS = [...SUBSCRIBER_FILTERS, ...TOKEN_FILTERS];
const GROUPINGS = DIMENSIONS.filter(
  ({ id, key }) => ["day", "week", "month"].includes(id) || FILTERS.some((filter) => filter.id === key),
);

/** The curves and the heat map. `scope` holds filters that cannot be removed. */
export function CohortTable({ scope = {} }: { scope?: Scope }) {
  const range = useRange();
  const [params, change] = useUrlState();
  const heat = HEATS.find(({ value }) => value === params.get("heat")) ?? HEATS[0];
  const grouping = useGroups("day", GROUPINGS, 3);
  const { groups } = grouping;
  const time = groups.find(isTime);
  const keyColumns = groups.map(groupColumn<CohortRow>);
  const state = useTableState({
    id: "cohorts",
    columns: [...keyColumns, ...cohortColumns(heat)],
    fixed: groups.length,
    filters: FILTERS.filter(({ id }) => !(id in scope)),
    sort: time ? time.id : "-subscribers",
  });
  const filters = { ...state.filtering, ...scope };
  const selection = {
    ...filters,
    ...within(range),
    days: DAYS,
    group_by: groups.map(({ id }) => id),
    sort: state.sort.replace(/day_\d+/, `${heat.value}_$&`),
  };
  const cohorts = {
    ...cohortQuery({ ...selection, ...state.paging }),

    placeholderData: keepIfGroupedBy(groups),
  };
  const { data } = useQuery(cohorts);
  const query = useQuery({
    ...cohorts,
    select: ({ rows, total, totals }) => ({ items: rows, total, totals }),
  });
  const blocking = useBlocking(data?.rows, filters);
  // The colours are scaled to the rows, which are known only after the state has asked for them.
  const coloured = cohortColumns(heat, data?.rows);
  const visible = state.visible.map((column) => coloured.find(({ id }) => id === column.id) ?? column);

  return (
    <>
      {!!data?.total && <Curves cohorts={data} />}
      <div className="flex flex-wrap items-center justify-between gap-2">
        <GroupingBar {...grouping} />
        <Segmented
          label="Heat map"
          options={HEATS}
          value={heat.value}
          onChange={(value) => change({ heat: value })}
        />
      </div>
      <DataTable
        label="Cohorts"
        state={{ ...state, visible }}
        query={query}
        rowId={keyOf(groups)}
        onExport={() =>
          download(
            "cohorts/export",
            { ...selection, columns: state.exported },
            `cohorts-${range.from}-to-${range.to}.csv`,
          )
        }
        rowEnd={(row) => (
          <>
            <BlockButton row={row} blocking={blocking} />
            <BreakDown row={row} groups={groups} offered={GROUPINGS} />
          </>
        )}
        empty={
          <Empty title="Nobody subscribed in this range">
            The range is one of subscription dates. Choose a longer one.
          </Empty>
        }
      />
      {!!data?.total && (
        <p className="text-muted-foreground text-xs">
          Each day is cumulative and counts the subscribers who have finished it. A day in <i>italics</i> is
          still running, and a blank one has not been reached. A grey one rests on under a tenth of its row.
        </p>
      )}
      <MarksNote rows={data?.rows} />
    </>
  );
}
