import type { RowOf } from "@/api/resources";
import { SOURCES } from "@/features/sources/resource";
import { NewButton } from "@/kit/new-button";
import { Page } from "@/kit/page";
import { oneOf, recordsOf } from "@/kit/pickers/choices";
import { columnsFor } from "@/kit/table/columns";
import { ResourceTable } from "@/kit/table/resource-table";
import { useUrlState } from "@/kit/url-state";
import { ImportPage } from "./detail";
import { IMPORTS } from "./resource";
import { UploadDialog } from "./upload-dialog";

const column = columnsFor<RowOf<"subscriber-imports">>();
const COLUMNS = [
  column.link("name", "File", IMPORTS.link),
  column.status(),
  column.link("source_name", "Source", (record) => `/sources/${record.source_id}`),
  column.count("total_rows", "Rows"),
  column.count("added_rows", "Added"),
  column.count("unchanged_rows", "Known already"),
  column.count("rejected_rows", "Rejected"),
  column.time("confirmed_at", "Worker confirmed"),
  column.time("created_at", "Uploaded"),
];
const STATUSES = oneOf("draft", "importing", "completed", "cancelled", "failed", "expired");
const FILTERS = [
  { id: "status", label: "Status", choices: STATUSES },
  { id: "source_id", label: "Source", choices: recordsOf(SOURCES) },
];

export default function ImportsPage() {
  const [params, change] = useUrlState();
  const opened = params.get("open");
  if (opened) return <ImportPage key={opened} id={opened} />;
  return (
    <Page title="Imports" actions={<NewButton resource={IMPORTS} label="Import a file" />}>
      <ResourceTable
        resource={IMPORTS}
        columns={COLUMNS}
        filters={FILTERS}
        refreshSeconds={10}
        empty="Bring your subscribers from OneSignal, Perfecty or any CSV file. Import their VAPID key first."
      />
      {params.get("edit") === "new" && <UploadDialog close={() => change({ edit: undefined })} />}
    </Page>
  );
}
