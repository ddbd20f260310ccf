import { Upload } from "lucide-react";
import type { RowOf } from "@/api/resources";
import { useCan } from "@/api/session";
import { IMPORTS } from "@/features/imports/resource";
import { VAPID_KEYS } from "@/features/vapid-keys/resource";
import { ActionButtons } from "@/kit/actions/action-buttons";
import { countryName, DASH, humanize } from "@/kit/format";
import { Page } from "@/kit/page";
import { oneOf, recordsOf } from "@/kit/pickers/choices";
import { columnsFor } from "@/kit/table/columns";
import { ResourceTable } from "@/kit/table/resource-table";
import { useTableState } from "@/kit/table/table-state";
import { ButtonLink, TextLink } from "@/kit/ui/button";
import { EXPORT } from "./actions";
import { SUBSCRIBER_FILTERS } from "./filters";
import { SUBSCRIBERS } from "./resource";

const column = columnsFor<RowOf<"subscribers">>();
const UNSORTED = [
  column.custom("id", "Subscriber", (subscriber) => (
    <TextLink to={SUBSCRIBERS.link(subscriber)} className="block w-24 truncate font-mono text-xs">
      {subscriber.id}
    </TextLink>
  )),
  column.status(),
  column.link("source_name", "Source", (subscriber) => `/sources/${subscriber.source_id}`),
  column.text("publisher_name", "Publisher", { hidden: true }),
  column.custom("country", "Country", ({ country }) => countryName(country) || DASH),
  column.text("language", "Language", { hidden: true }),
  column.custom("device", "Device", ({ device }) => humanize(device)),
  column.custom("platform", "Platform", ({ platform }) => humanize(platform)),
  column.custom("browser", "Browser", ({ browser }) => humanize(browser)),
  column.text("channel", "Channel"),
  column.text("subid", "Subid"),
  column.text("ip", "IP", { hidden: true }),
];
const COLUMNS = [
  ...UNSORTED.map((one) => ({ ...one, sortable: false as const })),
  column.time("subscribed_at", "Subscribed"),
  column.time("updated_at", "Updated", { hidden: true }),
];
const FILTERS = [
  {
    id: "status",
    label: "Status",
    choices: oneOf("active", "imported", "unsubscribed", "invalid", "retired", "replaced"),
  },
  ...SUBSCRIBER_FILTERS,
  { id: "vapid_key_id", label: "VAPID key", choices: recordsOf(VAPID_KEYS), tucked: true },
];
const BY_IMPORT = { id: "import_id", label: "Import", choices: recordsOf(IMPORTS), tucked: true };
const SORT = "-subscribed_at";

export default function SubscribersPage() {
  const mayImport = useCan()(IMPORTS.read);
  const filters = mayImport ? [...FILTERS, BY_IMPORT] : FILTERS;
  const { q, filtering } = useTableState({ id: SUBSCRIBERS.name, columns: COLUMNS, filters, sort: SORT });
  const actions = (
    <>
      {mayImport && (
        <ButtonLink icon={Upload} to="/subscriber-imports?edit=new">
          Import
        </ButtonLink>
      )}
      <ActionButtons actions={[EXPORT]} subject={{ ...(q && { q }), ...filtering }} />
    </>
  );
  return (
    <Page title="Subscribers" actions={actions}>
      <ResourceTable
        resource={SUBSCRIBERS}
        columns={COLUMNS}
        filters={filters}
        sort={SORT}
        search="Search by ID, subid, IP or page"
        exportable={false}
        empty="Put a source’s snippet on a site. Visitors who allow notifications appear here within seconds."
      />
    </Page>
  );
}
