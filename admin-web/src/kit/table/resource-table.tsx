import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { download } from "@/api/client";
import { readQuery, type QueryOf, type ResourceName, type RowOf } from "@/api/resources";
import { useCan } from "@/api/session";
import type { Action } from "../actions/action";
import { ActionButtons } from "../actions/action-buttons";
import { ActionMenu } from "../actions/action-menu";
import { forOne, pluralOf, type Resource } from "../resource";
import { Empty } from "../states";
import type { Column } from "./columns";
import { DataTable, type Listed } from "./data-table";
import { useTableState, type Filter } from "./table-state";

export interface ResourceTableProps<Name extends ResourceName> {
  resource: Resource<Name>;
  columns: Column<RowOf<Name>>[];
  filters?: Filter[];
  sort?: string;
  /** Filters that the user cannot remove, such as the campaign whose creatives these are. */
  scope?: QueryOf<Name>;

  /** Shown as buttons in the row. */
  quickActions?: Action<RowOf<Name>>[];
  /** In the row's menu, along with the bulk actions. */
  rowActions?: Action<RowOf<Name>>[];
  bulkActions?: Action<RowOf<Name>[]>[];
  /** What to do when there are none yet. */
  empty: string;
  search?: string;
  tools?: ReactNode;
  exportable?: boolean;
  refreshSeconds?: number;
  /** Another route that lists the same rows, and what else it takes. */
  via?: { path: string; query: object };
}

export function ResourceTable<Name extends ResourceName>(props: ResourceTableProps<Name>) {
  const {
    resource,
    columns,
    filters,
    sort = "-created_at",
    quickActions = [],
    rowActions = [],
    bulkActions = [],
  } = props;
  const can = useCan();
  const plural = pluralOf(resource);
  const path = props.via?.path ?? resource.name;
  const state = useTableState({
    id: props.scope ? `${resource.name} within` : resource.name,
    columns,
    filters,
    sort,
  });
  const selection = {
    ...state.selection,
    ...(props.scope as object),
    ...props.via?.query,
  };
  const query = useQuery({
    ...readQuery<Listed<RowOf<Name>>>(path, { ...selection, ...state.paging }),
    placeholderData: keepPreviousData,
    refetchInterval: (props.refreshSeconds ?? 60) * 1000,
  });
  const menu = [...rowActions, ...bulkActions.map(forOne)].sort(
    (a, b) => Number(!!a.destructive) - Number(!!b.destructive),
  );
  const hasActions = [...quickActions, ...menu].some((action) => can(action.permission));
  const exportAll = () =>
    download(`${path}/export`, { ...selection, columns: state.exported }, `${resource.name}.csv`);

  return (
    <DataTable
      label={plural}
      state={state}
      query={query}
      search={props.search ?? `Search ${plural}`}
      tools={props.tools}
      onExport={props.exportable === false ? undefined : exportAll}
      bulkActions={bulkActions}
      rowId={(row) => row.id}
      rowName={resource.label}
      rowEnd={
        hasActions
          ? (row) => (
              <>
                <ActionButtons size="small" actions={quickActions} subject={row} />
                <ActionMenu label={`Actions for ${resource.label(row)}`} actions={menu} subject={row} />
              </>
            )
          : undefined
      }
      empty={<Empty title={`No ${plural} yet`}>{props.empty}</Empty>}
    />
  );
}
