import { useRecord, type QueryOf, type RowOf } from "@/api/resources";
import { DASH, formatCount } from "@/kit/format";
import { oneOf } from "@/kit/pickers/choices";
import { defineResource } from "@/kit/resource";
import { Loaded, Notice } from "@/kit/states";
import { columnsFor } from "@/kit/table/columns";
import { ResourceTable } from "@/kit/table/resource-table";
import { Time } from "@/kit/time/zone";
import { Badge, type Tone } from "@/kit/ui/badge";
import { TextLink } from "@/kit/ui/button";
import { Facts } from "@/kit/ui/card";
import { Dialog, DialogBody } from "@/kit/ui/dialog";
import { useUrlState, withParams } from "@/kit/url-state";

type Sync = RowOf<"provider-syncs">;

const SYNCS = defineResource({
  name: "provider-syncs",
  noun: "sync",
  read: "campaigns:read",
  label: (sync) => sync.campaign_name,
  link: (sync) => withParams(location.search, { sync: sync.id }),
});

const STATUSES: Record<Sync["status"], [string, Tone]> = {
  queued: ["Queued", "neutral"],
  running: ["Running", "info"],
  succeeded: ["Succeeded", "good"],
  partial: ["Partial", "warn"],
  held: ["Held", "warn"],
  failed: ["Failed", "bad"],
};
const COUNTS = {
  listed: "Listed",
  added: "Added",
  updated: "Updated",
  invalid: "Invalid",
  missing: "Missing",
  retired: "Retired",
} as const;
const COUNTED = Object.keys(COUNTS) as (keyof typeof COUNTS)[];

export function SyncBadge({ status }: { status: Sync["status"] }) {
  const [label, tone] = STATUSES[status];
  return <Badge tone={tone}>{label}</Badge>;
}

const column = columnsFor<Sync>();
const COLUMNS = [
  column.custom(
    "starts_at",
    "Start",
    (sync) => (
      <TextLink to={SYNCS.link(sync)}>
        <Time at={sync.starts_at} />
      </TextLink>
    ),
    { newestFirst: true },
  ),
  column.custom("status", "Status", (sync) => <SyncBadge status={sync.status} />),
  column.link("campaign_name", "Campaign", (sync) => `/campaigns/${sync.campaign_id}/supply`),
  column.link("config_name", "Provider", (sync) => `/creative-provider-configs/${sync.config_id}`),
  ...COUNTED.map((name) =>
    column.custom(
      "changes",
      COUNTS[name],
      (sync) => (sync.changes.listed ? formatCount(sync.changes[name]) : DASH),
      {
        id: name,
        numeric: true,
        sortable: false,
        exports: name === "listed" ? ["changes"] : [],
      },
    ),
  ),
  column.text("error", "Error"),
  column.text("trigger", "Started by", { hidden: true }),
];

function SyncPanel({ id, close }: { id: string; close: () => void }) {
  return (
    <Dialog title="Sync" placement="right" onClose={close}>
      <DialogBody>
        <Loaded query={useRecord(SYNCS.name, id)}>
          {({ changes, ...sync }) => (
            <>
              {sync.error && <Notice tone="warn">{sync.error} No creative was switched off.</Notice>}
              <Facts
                facts={{
                  Status: <SyncBadge status={sync.status} />,
                  Campaign: (
                    <TextLink to={`/campaigns/${sync.campaign_id}/creatives`}>{sync.campaign_name}</TextLink>
                  ),
                  Provider: sync.config_name,
                  "Started by": sync.trigger === "manual" ? "Request" : "Schedule",
                  Start: <Time at={sync.starts_at} />,
                  End: <Time at={sync.finished_at} />,
                  Pages: changes.pages,
                  ...Object.fromEntries(COUNTED.map((name) => [COUNTS[name], formatCount(changes[name])])),
                }}
              />
              <ul aria-label="Invalid items" className="divide-y border-t empty:hidden">
                {changes.problems.map(({ external_id, problem }, index) => (
                  <li key={index} className="py-2 wrap-anywhere">
                    <code className="text-xs">{external_id}</code>
                    <p className="text-bad">{problem}</p>
                  </li>
                ))}
              </ul>
            </>
          )}
        </Loaded>
      </DialogBody>
    </Dialog>
  );
}

export function SyncsTable({ scope }: { scope?: QueryOf<"provider-syncs"> }) {
  const [params, change] = useUrlState();
  const open = params.get("sync");
  const known = scope?.campaign_id ? "campaign_name" : scope?.config_id && "config_name";
  return (
    <>
      <ResourceTable
        resource={SYNCS}
        columns={COLUMNS.filter(({ id }) => id !== known)}
        sort="-starts_at"
        scope={scope}
        filters={[{ id: "status", label: "Status", choices: oneOf(...Object.keys(STATUSES)) }]}
        refreshSeconds={3}
        empty="A campaign is synced a few seconds after you choose its provider, on its Supply tab."
      />
      {open && <SyncPanel id={open} close={() => change({ sync: undefined })} />}
    </>
  );
}
