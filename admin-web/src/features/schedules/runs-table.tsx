import type { RowOf } from "@/api/resources";
import { DASH } from "@/kit/format";
import { oneOf } from "@/kit/pickers/choices";
import { defineResource } from "@/kit/resource";
import { columnsFor } from "@/kit/table/columns";
import { ResourceTable } from "@/kit/table/resource-table";
import { Badge, StatusBadge } from "@/kit/ui/badge";
import { TextLink } from "@/kit/ui/button";
import { describeZones } from "./timing";

const RUNS = defineResource({
  name: "schedule-runs",
  noun: "scheduled run",
  read: "launches:read",
  label: (run) => run.due_at,
  link: (run) => `/campaigns/${run.campaign_id}/schedule`,
});

const column = columnsFor<RowOf<"schedule-runs">>();
const COLUMNS = [
  column.time("due_at", "Due"),
  column.custom("outcome", "Outcome", ({ launch_status }) =>
    launch_status ? <StatusBadge status={launch_status} /> : <Badge tone="warn">Skipped</Badge>,
  ),
  column.custom("launch_number", "Launch", ({ launch_id, launch_number }) =>
    launch_id ? <TextLink to={`/launches/${launch_id}`}>#{launch_number}</TextLink> : DASH,
  ),
  column.custom(
    "zones",
    "Time zones",
    ({ zones }) => <span title={zones.join(", ")}>{describeZones(zones) || "All"}</span>,
    { sortable: false },
  ),
  column.text("reason", "Why it was skipped"),
];

export function RunsTable({ campaignId }: { campaignId: string }) {
  return (
    <ResourceTable
      resource={RUNS}
      columns={COLUMNS}
      sort="-due_at"
      scope={{ campaign_id: [campaignId] }}
      filters={[{ id: "outcome", label: "Outcome", choices: oneOf("launched", "skipped") }]}
      refreshSeconds={5}
      empty="Each time that comes due is listed here, with its launch or the reason why it was skipped."
    />
  );
}
