import type { RowOf } from "@/api/resources";
import { countryName, DASH, humanize } from "@/kit/format";
import { Page } from "@/kit/page";
import { oneOf } from "@/kit/pickers/choices";
import { columnsFor } from "@/kit/table/columns";
import { ResourceTable } from "@/kit/table/resource-table";
import { TextLink } from "@/kit/ui/button";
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
  { id: "status", label: "Status", choices: oneOf("active", "unsubscribed", "invalid", "replaced") },
  ...SUBSCRIBER_FILTERS,
];

export default function SubscribersPage() {
  return (
    <Page title="Subscribers">
      <ResourceTable
        resource={SUBSCRIBERS}
        columns={COLUMNS}
        filters={FILTERS}
        sort="-subscribed_at"
        search="Search by ID, subid, IP or page"
        exportable={false}
        empty="Put a source’s snippet on a site. Visitors who allow notifications appear here within seconds."
      />
    </Page>
  );
}
