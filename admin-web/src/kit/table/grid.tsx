/** The rows themselves: headers that sort, selection, totals, and J and K to move between rows. */
import { rowSelectionFeature, tableFeatures, useTable, type RowSelectionState } from "@tanstack/react-table";
import { ArrowDown, ArrowUp } from "lucide-react";
import { useMemo, useRef, type Dispatch, type ReactNode, type SetStateAction } from "react";
import { useKeys } from "../keyboard";
import { cn } from "../ui/cn";
import type { Column } from "./columns";
import type { TableState } from "./table-state";

const features = tableFeatures({ rowSelectionFeature });
const NO_COLUMNS: never[] = [];
const CELL = "h-9 border-b bg-inherit px-2.5 whitespace-nowrap first:pl-3";

export interface GridProps<Row> {
  label: string;
  state: TableState<Row>;
  rows: Row[];
  rowId: (row: Row) => string;
  rowName?: (row: Row) => string;
  totals?: Record<string, unknown>;
  selected: RowSelectionState;
  /** Without it, rows have no checkbox. */
  onSelect?: Dispatch<SetStateAction<RowSelectionState>>;
  rowEnd?: (row: Row) => ReactNode;
}

export function Grid<Row extends object>(props: GridProps<Row>) {
  const { label, state, rows, rowId, rowName = rowId, totals, selected, onSelect, rowEnd } = props;
  const body = useRef<HTMLTableSectionElement>(null);
  const data = useMemo(() => rows.map((row) => ({ row })), [rows]);
  const table = useTable({
    features,
    data,
    columns: NO_COLUMNS,
    getRowId: ({ row }) => rowId(row),
    state: { rowSelection: selected },
    onRowSelectionChange: onSelect,
  });
  useKeys((event) => moveFocus(body.current, event));

  const place = (column: Column<Row>, index: number) =>
    cn(
      CELL,
      column.numeric && "text-right tabular-nums",
      index === 0 && ["sticky", onSelect ? "left-0 md:left-8" : "left-0"],
    );
  const endCell = cn(CELL, "sticky right-0 w-0 px-0 max-md:border-l md:px-1");
  const checkboxCell = cn(CELL, "w-8 min-w-8 pr-0 md:sticky md:left-0");

  return (
    <div
      tabIndex={0}
      role="group"
      aria-label={`${label}, scrollable`}
      className="relative isolate overflow-auto border-t -outline-offset-2 md:max-h-[calc(100dvh-10.5rem)]"
    >
      <table aria-label={label} className="-mb-px w-full border-separate border-spacing-0">
        <thead className="sticky top-0 z-10">
          <tr className="bg-hover text-muted-foreground text-left text-xs *:h-8 *:font-medium">
            {onSelect && (
              <th className={checkboxCell}>
                <input
                  type="checkbox"
                  className="block"
                  aria-label="Select all rows on this page"
                  checked={table.getIsAllRowsSelected()}
                  onChange={table.getToggleAllRowsSelectedHandler()}
                />
              </th>
            )}
            {state.visible.map((column, index) => (
              <Header key={column.id} column={column} state={state} className={place(column, index)} />
            ))}
            {rowEnd && (
              <th className={endCell}>
                <span className="sr-only">Actions</span>
              </th>
            )}
          </tr>
        </thead>
        <tbody ref={body}>
          {table.getRowModel().rows.map((line) => (
            <tr
              key={line.id}
              className={
                line.getIsSelected() ? "bg-accent" : "bg-card hover:bg-hover has-focus-visible:bg-hover"
              }
            >
              {onSelect && (
                <td className={checkboxCell}>
                  <input
                    type="checkbox"
                    className="block"
                    aria-label={`Select ${rowName(line.original.row)}`}
                    checked={line.getIsSelected()}
                    onChange={line.getToggleSelectedHandler()}
                  />
                </td>
              )}
              {state.visible.map((column, index) => (
                <td key={column.id} className={place(column, index)}>
                  <div
                    className={cn(
                      "-m-1 truncate p-1",
                      index === 0 ? "max-w-36 font-medium md:max-w-80" : !column.numeric && "max-w-64",
                    )}
                  >
                    {column.cell(line.original.row)}
                  </div>
                </td>
              ))}
              {rowEnd && (
                <td className={endCell}>
                  <div className="flex items-center justify-end gap-1">{rowEnd(line.original.row)}</div>
                </td>
              )}
            </tr>
          ))}
        </tbody>
        {totals && (
          <tfoot className="sticky -bottom-px z-10">
            <tr className="bg-hover font-semibold shadow-[0_-1px_var(--color-border)]">
              {onSelect && <td className={checkboxCell} />}
              {state.visible.map((column, index) => (
                <td key={column.id} className={place(column, index)}>
                  {index === 0 ? "Total" : column.total?.(totals)}
                </td>
              ))}
              {rowEnd && <td className={endCell} />}
            </tr>
          </tfoot>
        )}
      </table>
    </div>
  );
}

function Header<Row>({
  column,
  state,
  className,
}: {
  column: Column<Row>;
  state: TableState<Row>;
  className: string;
}) {
  const { id, header, help, numeric } = column;
  const order = state.sort === id ? "ascending" : state.sort === `-${id}` ? "descending" : undefined;
  const descendNext = order ? order === "ascending" : numeric || column.newestFirst;
  const Arrow = order === "ascending" ? ArrowUp : ArrowDown;
  return (
    <th scope="col" title={help} aria-sort={order} className={className}>
      {column.sortable === false ? (
        header
      ) : (
        <button
          type="button"
          className={cn(
            "hover:text-foreground inline-flex h-6 items-center gap-1",
            order && "text-foreground",
          )}
          onClick={() => state.refine({ sort: descendNext ? `-${id}` : id })}
        >
          {header}
          {order && <Arrow className={cn("size-3", numeric && "-order-1")} />}
        </button>
      )}
    </th>
  );
}

function moveFocus(body: HTMLTableSectionElement | null, { key }: KeyboardEvent) {
  const rows = [...(body?.rows ?? [])];
  const current = rows.findIndex((row) => row.contains(document.activeElement));
  if (key === "x") rows[current]?.querySelector("input")?.click();
  if (key === "j" || key === "k")
    rows[current + (key === "j" ? 1 : -1)]?.querySelector<HTMLElement>("a, button")?.focus();
}
