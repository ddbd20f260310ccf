/** A table's search, filters, order, page and columns, all kept in the address. */
import type { Choices } from "../pickers/choices";
import { usePreferences } from "../preferences";
import { useUrlState, type UrlChanges } from "../url-state";
import type { Column } from "./columns";

export interface Filter {
  /** The API's name for the parameter. */
  id: string;
  label: string;
  choices: Choices;
  /** Listed under "More filters" until it is used. */
  tucked?: boolean;
}

export const PAGE_SIZES = [25, 50, 100, 200];

interface Definition<Row> {
  /** Names the table among the user's remembered column choices. */
  id: string;
  columns: Column<Row>[];
  filters?: Filter[];
  sort: string;
  /** How many of the first columns always show. */
  fixed?: number;
}

export function useTableState<Row>({
  id,
  columns,
  filters = [],
  sort: defaultSort,
  fixed = 1,
}: Definition<Row>) {
  const [params, change] = useUrlState();
  const remembered = usePreferences((preferences) => preferences.columns[id]);

  const asked = params.get("sort") ?? "";
  const sortable = columns.some(
    (column) => column.sortable !== false && column.id === asked.replace(/^-/, ""),
  );
  const sort = sortable ? asked : defaultSort;
  const size = PAGE_SIZES.find((one) => one === Number(params.get("size"))) ?? 50;
  const page = Math.max(1, Number.parseInt(params.get("page") ?? "") || 1);
  const q = params.get("q") ?? "";
  const chosenColumns = params.get("columns")?.split(",") ?? remembered;
  const visible = columns.filter(
    (column, index) => index < fixed || (chosenColumns?.includes(column.id) ?? !column.hidden),
  );
  const filtering = Object.fromEntries(
    filters.filter((filter) => params.has(filter.id)).map((filter) => [filter.id, params.getAll(filter.id)]),
  );
  /** Changes what is listed, which starts again from the first page. */
  const refine = (changes: UrlChanges) => change({ page: undefined, ...changes });

  return {
    columns,
    fixed,
    visible,
    filters,
    filtering,
    q,
    sort,
    page,
    size,
    narrowed: !!q || Object.keys(filtering).length > 0,
    /** For the API: which rows, in which order. */
    selection: { ...(q && { q }), ...filtering, sort },
    paging: { limit: size, offset: (page - 1) * size },
    exported: visible.flatMap((column) => column.exports ?? [column.id]),
    refine,
    clear: () =>
      refine(Object.fromEntries(["q", ...Object.keys(filtering)].map((name) => [name, undefined]))),
    goTo: (number: number) => change({ page: number > 1 ? String(number) : undefined }),
    /** With no ids, goes back to the default columns. */
    showColumns: (ids: string[]) => {
      usePreferences.setState((now) => ({ columns: { ...now.columns, [id]: ids.length ? ids : undefined } }));
      change({ columns: ids.join(",") });
    },
  };
}

export type TableState<Row> = ReturnType<typeof useTableState<Row>>;
