import type { RowOf } from "@/api/resources";
import { PUBLISHERS } from "@/features/publishers/resource";
import { SOURCES } from "@/features/sources/resource";
import { DASH, humanize } from "@/kit/format";
import { recordsOf, useChosen, type Choices } from "@/kit/pickers/choices";

export type Entry = RowOf<"audit-log">;

const BOOKKEEPING = ["id", "created_at", "updated_at"];

const RECORDS: Record<string, Choices> = {
  source_ids: recordsOf(SOURCES),
  publisher_ids: recordsOf(PUBLISHERS),
};

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

function textOf(value: unknown): string {
  if (Array.isArray(value)) return value.map(textOf).join(", ");
  if (isRecord(value)) return Object.values(value).map(textOf).filter(Boolean).join(" ");
  return typeof value === "string" ? value : value == null ? "" : JSON.stringify(value);
}

interface Change {
  field: string;
  /** For a field that holds ids: what they name. */
  records?: Choices;
  before: string;
  after: string;
}

/** One line for each value that differs, so that one new country among nine filters stands out. */
export function changesOf(before: unknown, after: unknown, path: string[] = []): Change[] {
  if (isRecord(before) || isRecord(after)) {
    const [old, now] = [isRecord(before) ? before : {}, isRecord(after) ? after : {}];
    return Object.keys({ ...old, ...now })
      .filter((name) => !BOOKKEEPING.includes(name))
      .flatMap((name) => changesOf(old[name], now[name], [...path, name]));
  }
  const change = {
    records: RECORDS[path.at(-1) ?? ""],
    field: path.map(humanize).join(" › "),
    before: textOf(before),
    after: textOf(after),
  };
  return change.before === change.after ? [] : [change];
}

export function ChangeSummary({ entry }: { entry: Entry }) {
  const changes = entry.before && entry.after ? changesOf(entry.before, entry.after) : [];
  const [only] = changes;
  if (changes.length !== 1 || !only || only.records)
    return changes.map((change) => change.field).join(", ") || DASH;
  return `${only.field}: ${only.before || "none"} → ${only.after || "none"}`;
}

function Value({ text, records = { options: [] } }: { text: string; records?: Choices }) {
  return (
    useChosen(records, text ? text.split(", ") : [])
      .map((option) => option.label)
      .join(", ") || DASH
  );
}

export function ChangeTable({ entry }: { entry: Entry }) {
  const changes = changesOf(entry.before, entry.after);
  if (!changes.length) return <p className="text-muted-foreground">This entry changed no fields.</p>;
  return (
    <table aria-label="Changes" className="w-full table-fixed text-left wrap-anywhere">
      <thead className="text-muted-foreground text-xs">
        <tr className="*:px-2 *:pb-1.5 *:font-medium">
          <th className="w-1/4">Field</th>
          <th>Before</th>
          <th>After</th>
        </tr>
      </thead>
      <tbody>
        {changes.map(({ field, records, before, after }) => (
          <tr key={field} className="border-t align-top *:px-2 *:py-1.5">
            <th scope="row" className="font-medium">
              {field}
            </th>
            <td className={before && "bg-bad-soft"}>
              <Value text={before} records={records} />
            </td>
            <td className={after && "bg-good-soft"}>
              <Value text={after} records={records} />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
