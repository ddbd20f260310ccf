import { Code, Pencil } from "lucide-react";
import { PUBLISHERS } from "@/features/publishers/resource";
import { PerformanceTable } from "@/features/reports/performance-table";
import { TemplatePicker } from "@/features/templates/picker";
import { saveAsTemplate } from "@/features/templates/resource";
import { VAPID_KEYS } from "@/features/vapid-keys/resource";
import type { Action } from "@/kit/actions/action";
import { Editor } from "@/kit/form/editor";
import { NewButton } from "@/kit/new-button";
import { Page } from "@/kit/page";
import { ANY_TEXT, oneOf, recordsOf } from "@/kit/pickers/choices";
import { columnsFor } from "@/kit/table/columns";
import { RangePicker } from "@/kit/time/range-picker";
import { CLONE } from "./actions";
import { BLANK_SOURCE, SOURCE_RULES, SourceFields } from "./fields";
import { SOURCE_STATUS_ACTIONS, SOURCES, type Source } from "./resource";

const column = columnsFor<Source>();
const COLUMNS = [
  column.link("name", "Source", SOURCES.link),
  column.status(),
  column.text("publisher_name", "Publisher"),
  column.text("domain_allowlist", "Domains", { sortable: false, hidden: true }),
  column.text("channel", "Channel", { hidden: true }),
  column.text("vapid_key_name", "VAPID key", { hidden: true }),
  column.time("created_at", "Created", { hidden: true }),
  column.text("id", "ID", { hidden: true }),
];

const FILTERS = [
  { id: "status", label: "Status", choices: oneOf("active", "paused", "archived") },
  { id: "publisher_id", label: "Publisher", choices: recordsOf(PUBLISHERS) },
  { id: "channel", label: "Channel", choices: ANY_TEXT, tucked: true },
  { id: "vapid_key_id", label: "VAPID key", choices: recordsOf(VAPID_KEYS), tucked: true },
];

const ROW_ACTIONS: Action<Source>[] = [
  {
    label: "Edit",
    icon: Pencil,
    permission: "sources:write",
    run: (source, go) => go(`/sources/${source.id}/settings`),
  },
  { label: "Get the snippet", icon: Code, run: (source, go) => go(`/sources/${source.id}/install`) },
  CLONE,
  saveAsTemplate("source"),
];

export default function SourcesPage() {
  return (
    <Page
      title="Sources"
      actions={
        <>
          <RangePicker />
          <NewButton resource={SOURCES} />
        </>
      }
    >
      <PerformanceTable
        resource={SOURCES}
        columns={COLUMNS}
        metrics={[
          "ctr",
          "revenue",
          "cost",
          "profit",
          "roi",
          "subscribed",
          "profit_per_subscriber",
          "opt_in_rate",
        ]}
        filters={FILTERS}
        rowActions={ROW_ACTIONS}
        bulkActions={SOURCE_STATUS_ACTIONS}
        empty="A source is a site or landing page that collects subscribers. Create one to get its snippet."
      />
      <Editor
        resource={SOURCES}
        blank={BLANK_SOURCE}
        rules={SOURCE_RULES}
        afterCreating={(source) => `/sources/${source.id}/install`}
      >
        <TemplatePicker kind="source" />
        <SourceFields />
      </Editor>
    </Page>
  );
}
