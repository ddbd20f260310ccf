import { PerformanceTable } from "@/features/reports/performance-table";
import { CONVERSION_METRIC_IDS } from "@/features/reports/metrics";
import { NewButton } from "@/kit/new-button";
import { Page } from "@/kit/page";
import { oneOf } from "@/kit/pickers/choices";
import { columnsFor } from "@/kit/table/columns";
import { RangePicker } from "@/kit/time/range-picker";
import { STATUS_ACTIONS } from "./actions";
import { ConfigEditor } from "./editor";
import { CONFIGS, type Config } from "./resource";

const column = columnsFor<Config>();
const COLUMNS = [
  column.link("name", "Config", CONFIGS.link),
  column.status(),
  column.text("preset", "Preset"),
  column.time("created_at", "Created", { hidden: true }),
  column.text("id", "ID", { hidden: true }),
];

export default function ConfigsPage() {
  return (
    <Page
      title="Postback configs"
      actions={
        <>
          <RangePicker />
          <NewButton resource={CONFIGS} label="New config" />
        </>
      }
    >
      <PerformanceTable
        resource={CONFIGS}
        columns={COLUMNS}
        metrics={CONVERSION_METRIC_IDS}
        offered={CONVERSION_METRIC_IDS}
        filters={[{ id: "status", label: "Status", choices: oneOf("active", "paused", "archived") }]}
        bulkActions={STATUS_ACTIONS}
        empty="A config gives an affiliate network the URL at which it reports conversions."
      />
      <ConfigEditor />
    </Page>
  );
}
