import { Undo2 } from "lucide-react";
import { call } from "@/api/client";
import type { RowOf } from "@/api/resources";
import { Amount, Cents, Sums } from "@/features/currencies/money";
import { SOURCES } from "@/features/sources/resource";
import type { Action } from "@/kit/actions/action";
import { counted, DASH, formatCount } from "@/kit/format";
import { ANY_TEXT, oneOf, recordsOf } from "@/kit/pickers/choices";
import { COUNTRIES } from "@/kit/pickers/standard-choices";
import { deleteAction, editAction } from "@/kit/resource";
import { columnsFor } from "@/kit/table/columns";
import { ResourceTable } from "@/kit/table/resource-table";
import { useRange } from "@/kit/time/range";
import { Badge } from "@/kit/ui/badge";
import { FIELDS } from "./reading";
import { COST_IMPORTS, COST_MAPPINGS, COSTS, useAccounts } from "./resource";

const cost = columnsFor<RowOf<"costs">>();
const COST_COLUMNS = [
  cost.text("day", "Day", { newestFirst: true }),
  cost.link("source_name", "Source", (row) => `/sources/${row.source_id}`),
  cost.custom(
    "value",
    "Cost",
    (row) => (row.value === null ? <Badge tone="bad">No exchange rate</Badge> : <Cents amount={row.value} />),
    {
      numeric: true,
      total: ({ value, unconverted }) => (
        <>
          {!!unconverted && <Badge tone="bad">{formatCount(Number(unconverted))} left out</Badge>}{" "}
          <Cents amount={String(value)} />
        </>
      ),
    },
  ),
  cost.text("account", "Traffic account"),
  cost.text("subid", "Subid"),
  cost.text("country", "Country"),
  cost.text("campaign_name", "Campaign"),
  cost.custom("amount", "As stated", (row) => <Amount amount={row.amount} currency={row.currency} />, {
    numeric: true,
    exports: ["amount", "currency"],
  }),
  cost.text("timezone", "Time zone"),
  cost.link("import_name", "Import", (row) => `/costs/imports?q=${row.import_id}`, { hidden: true }),
];

export function CostsTable() {
  const { from, to } = useRange();
  return (
    <ResourceTable
      resource={COSTS}
      columns={COST_COLUMNS}
      sort="-day"
      scope={{ first_day: from, last_day: to }}
      filters={[
        { id: "source_id", label: "Source", choices: recordsOf(SOURCES) },
        { id: "account", label: "Traffic account", choices: useAccounts() },
        { id: "subid", label: "Subid", choices: ANY_TEXT, tucked: true },
        { id: "country", label: "Country", choices: COUNTRIES, tucked: true },
        { id: "import_id", label: "Import", choices: recordsOf(COST_IMPORTS), tucked: true },
      ]}
      rowActions={[{ ...editAction(COSTS), label: "Edit this day" }]}
      empty="None falls on these days. Import your ad network’s report, and profit and ROI follow in every report."
    />
  );
}

type Import = RowOf<"cost-imports">;

const UNDO: Action<Import> = {
  label: "Undo",
  icon: Undo2,
  permission: COSTS.write,
  when: (record) => record.status === "applied",
  confirm: (record) => ({
    title: `Undo “${record.name}”?`,
    consequence: `Its ${counted(record.rows_in_force, "cost")} in force will leave the reports, and what it replaced will count again. Later imports stay. To redo it, import it again.`,
    button: "Undo import",
  }),
  run: (record) => call("POST", `cost-imports/${record.id}/undo`),
  done: "Undone",
};

function Standing({ record }: { record: Import }) {
  if (record.status === "undone") return <Badge>Undone</Badge>;
  if (record.rows_in_force === record.row_count) return <Badge tone="good">In force</Badge>;
  return record.rows_in_force ? <Badge tone="info">Partly replaced</Badge> : <Badge>Replaced</Badge>;
}

const batch = columnsFor<Import>();
const IMPORT_COLUMNS = [
  batch.link("name", "Import", COST_IMPORTS.link),
  batch.custom("status", "Status", (record) => <Standing record={record} />),
  batch.text("accounts", "Traffic account", { sortable: false }),
  batch.custom("first_day", "Days", (it) => [...new Set([it.first_day, it.last_day])].join(" to "), {
    newestFirst: true,
    exports: ["first_day", "last_day"],
  }),
  batch.count("row_count", "Rows"),
  batch.custom("totals", "Total", ({ totals }) => <Sums amounts={totals} />, {
    numeric: true,
    sortable: false,
  }),
  batch.text("created_by", "By"),
  batch.time("created_at", "Imported"),
];

export const ImportsTable = () => (
  <ResourceTable
    resource={COST_IMPORTS}
    columns={IMPORT_COLUMNS}
    filters={[
      { id: "status", label: "Status", choices: oneOf("applied", "undone") },
      { id: "origin", label: "Origin", choices: oneOf("file", "entry") },
    ]}
    quickActions={[UNDO]}
    empty="Every file and entry is listed here, and can be undone."
  />
);

function describe({ reading }: RowOf<"cost-mappings">) {
  const columns = FIELDS.flatMap(({ name, label }) => {
    const header = reading[`${name}_column`];
    return header ? [`${label}: ${header === "-" ? "not read" : header}`] : [];
  });
  const names = Object.keys(reading.source_names ?? {}).length;
  const parts = [reading.account, reading.currency, reading.timezone, ...columns];
  return [...parts, names && counted(names, "source name")].filter(Boolean).join(" · ") || DASH;
}

const mapping = columnsFor<RowOf<"cost-mappings">>();
const MAPPING_COLUMNS = [
  mapping.text("name", "Mapping"),
  mapping.custom("reading", "Reads", (row) => <span title={describe(row)}>{describe(row)}</span>, {
    sortable: false,
  }),
  mapping.time("updated_at", "Changed"),
];

export const MappingsTable = () => (
  <ResourceTable
    resource={COST_MAPPINGS}
    columns={MAPPING_COLUMNS}
    sort="name"
    exportable={false}
    rowActions={[deleteAction(COST_MAPPINGS, "Costs that were imported with it stay.")]}
    empty="Name your choices while you import a file, and that network’s next file needs none."
  />
);
