import type { UseQueryResult } from "@tanstack/react-query";
import type { RowSelectionState } from "@tanstack/react-table";
import { SearchX } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useCan } from "@/api/session";
import type { Action } from "../actions/action";
import { ActionButtons } from "../actions/action-buttons";
import { DIMMED_WHILE_BUSY, Empty, Failure, Skeleton } from "../states";
import { Button } from "../ui/button";
import { SURFACE } from "../ui/card";
import { cn } from "../ui/cn";
import { Grid, type GridProps } from "./grid";
import { Pager } from "./pager";
import { Toolbar, type ToolbarProps } from "./toolbar";

export interface Listed<Row> {
  items: Row[];
  total: number;
  /** Over every matching row, not just this page. */
  totals?: Record<string, unknown> | null;
}

interface DataTableProps<Row>
  extends ToolbarProps<Row>, Pick<GridProps<Row>, "label" | "rowId" | "rowName" | "rowEnd"> {
  query: UseQueryResult<Listed<Row>>;
  bulkActions?: Action<Row[]>[];
  /** Shown when there are no rows and no filter is to blame. */
  empty: ReactNode;
}

/** Any list that the server filters, sorts and pages. For a standard resource, use `ResourceTable`. */
export function DataTable<Row extends object>(props: DataTableProps<Row>) {
  const { state, query, bulkActions = [], empty, search, onExport, tools, ...grid } = props;
  const can = useCan();
  const [selected, setSelected] = useState<RowSelectionState>({});
  const selectable = bulkActions.some((action) => can(action.permission));
  // Only rows in view count, so a bulk action never reaches one that a filter has since hidden.
  const chosen = query.data?.items.filter((row) => selected[grid.rowId(row)]) ?? [];
  const reset = (label: string, act: () => void) => <Button onClick={act}>{label}</Button>;

  function withoutRows() {
    if (!query.data) {
      if (!query.error) return <Skeleton className="m-3 h-48" />;
      return <Failure error={query.error} retry={query.refetch} />;
    }
    if (state.page > 1) {
      return (
        <Empty title="Nothing on this page" action={reset("Go to the first page", () => state.goTo(1))}>
          The list ends before it.
        </Empty>
      );
    }
    if (!state.narrowed) return empty;
    return (
      <Empty icon={SearchX} title="Nothing matches" action={reset("Reset the filters", state.clear)}>
        Try other words or fewer filters.
      </Empty>
    );
  }

  return (
    <div className={cn(SURFACE, "overflow-hidden")}>
      {chosen.length ? (
        <div className="bg-accent flex flex-wrap items-center gap-2 p-2 pl-3">
          <span className="mr-2 font-medium">{chosen.length} selected</span>
          <ActionButtons size="small" actions={bulkActions} subject={chosen} />
          <Button variant="ghost" size="small" className="ml-auto" onClick={() => setSelected({})}>
            Clear selection
          </Button>
        </div>
      ) : (
        <Toolbar state={state} search={search} onExport={onExport} tools={tools} />
      )}
      {query.data?.items.length ? (
        <div aria-busy={query.isPlaceholderData} className={DIMMED_WHILE_BUSY}>
          <Grid
            {...grid}
            state={state}
            rows={query.data.items}
            totals={query.data.totals ?? undefined}
            selected={selected}
            onSelect={selectable ? setSelected : undefined}
          />
          <Pager state={state} total={query.data.total} />
        </div>
      ) : (
        <div className="border-t">{withoutRows()}</div>
      )}
    </div>
  );
}
