import type { Column } from "@/kit/table/columns";
import { TextLink } from "@/kit/ui/button";
import { fieldsOf, isTime, type Dimension, type ReportRow } from "./dimensions";

export const groupColumn = <Row extends ReportRow>(group: Dimension): Column<Row> => ({
  id: group.id,
  header: group.label,
  newestFirst: isTime(group),
  exports: fieldsOf(group),
  // The server would order these by id, which looks like no order at all.
  sortable: group.link && group.id !== "launch" ? false : undefined,
  cell(row) {
    const text = group.text(row);
    if (text)
      return <span title={text}>{group.link ? <TextLink to={group.link(row)}>{text}</TextLink> : text}</span>;
    return (
      <span className="text-muted-foreground font-normal">
        No {group.label.toLowerCase()}
        {!!Number(row.unallocated_cost ?? 0) && ", or unallocated"}
      </span>
    );
  },
});

export const keyOf = (groups: Dimension[]) => (row: ReportRow) =>
  JSON.stringify(groups.map(({ key }) => row[key]));

/** For `placeholderData`. Rows of another grouping would show under the wrong headings. */
export const keepIfGroupedBy =
  (groups: Dimension[]) =>
  <Data extends { rows: object[] }>(previous?: Data) =>
    groups.every(({ key }) => key in (previous?.rows[0] ?? {})) ? previous : undefined;
