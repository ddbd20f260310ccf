import type { ReactNode } from "react";
import { DASH, formatCount } from "../format";
import { Time } from "../time/zone";
import { StatusBadge } from "../ui/badge";
import { TextLink } from "../ui/button";

export interface Column<Row> {
  /** The API's name for the field, by which the server sorts and exports. */
  id: string;
  header: string;
  /** Explains the header on hover. */
  help?: string;
  cell: (row: Row) => ReactNode;
  /** Aligned right, and sorted from the largest down. */
  numeric?: boolean;
  newestFirst?: boolean;
  sortable?: false;
  /** Off until the user chooses it. */
  hidden?: boolean;
  total?: (totals: Record<string, unknown>) => ReactNode;
  /** The CSV fields that stand for it, if not just `id`. */
  exports?: string[];
}

type Extra<Row> = Partial<Column<Row>>;

/** Builders for the usual columns of one kind of row. */
export function columnsFor<Row>() {
  type Key = keyof Row & string;
  const column = (id: Key, header: string, cell: Column<Row>["cell"], extra?: Extra<Row>): Column<Row> => ({
    id,
    header,
    cell,
    ...extra,
  });
  const textOf = (row: Row, id: Key) => [row[id] ?? []].flat().join(", ");
  return {
    custom: column,
    text: (id: Key, header: string, extra?: Extra<Row>) =>
      column(id, header, (row) => <span title={textOf(row, id)}>{textOf(row, id) || DASH}</span>, extra),
    link: (id: Key, header: string, to: (row: Row) => string, extra?: Extra<Row>) =>
      column(
        id,
        header,
        (row) =>
          textOf(row, id) ? (
            <TextLink to={to(row)} title={textOf(row, id)}>
              {textOf(row, id)}
            </TextLink>
          ) : (
            DASH
          ),
        extra,
      ),
    count: (id: Key, header: string, extra?: Extra<Row>) =>
      column(id, header, (row) => formatCount(row[id] as number | null), { numeric: true, ...extra }),
    time: (id: Key, header: string, extra?: Extra<Row>) =>
      column(id, header, (row) => <Time at={row[id] as string | null} />, { newestFirst: true, ...extra }),
    status: (id: Key = "status" as Key) =>
      column(id, "Status", (row) => <StatusBadge status={textOf(row, id)} />),
  };
}
