import { useRecord } from "@/api/resources";
import { USERS } from "@/features/users/resource";
import { humanize } from "@/kit/format";
import { optionsOf, recordsOf } from "@/kit/pickers/choices";
import { defineResource } from "@/kit/resource";
import { Loaded } from "@/kit/states";
import { columnsFor } from "@/kit/table/columns";
import { ResourceTable } from "@/kit/table/resource-table";
import { Time } from "@/kit/time/zone";
import { TextLink } from "@/kit/ui/button";
import { Facts } from "@/kit/ui/card";
import { Dialog, DialogBody } from "@/kit/ui/dialog";
import { useUrlState, withParams } from "@/kit/url-state";
import { ChangeSummary, ChangeTable, type Entry } from "./changes";

const AUDIT_LOG = defineResource({
  name: "audit-log",
  noun: "audit entry",
  plural: "audit entries",
  read: "audit:read",
  label: (entry) => `${humanize(entry.action)} ${entry.resource_name}`,
  link: (entry) => `/audit-log?entry=${entry.id}`,
});

const actorOf = (entry: Entry) => entry.actor_email ?? "System";
const column = columnsFor<Entry>();
const COLUMNS = [
  column.time("created_at", "When", {
    cell: (entry) => (
      <TextLink to={withParams(location.search, { entry: entry.id })}>
        <Time at={entry.created_at} seconds />
      </TextLink>
    ),
  }),
  column.custom("actor_email", "Who", actorOf),
  column.custom("action", "Action", (entry) => humanize(entry.action)),
  column.custom("resource_type", "Kind", (entry) => humanize(entry.resource_type)),
  column.text("resource_name", "Name"),
  column.custom("after", "Change", (entry) => <ChangeSummary entry={entry} />, {
    sortable: false,
    exports: ["before", "after"],
  }),
  column.text("actor_address", "Address", { hidden: true }),
  column.text("resource_id", "ID", { hidden: true }),
];

// Suggestions only: any other action or kind can be typed.
const ACTIONS = optionsOf(
  "create",
  "update",
  "delete",
  "archive",
  "clone",
  "start",
  "pause",
  "resume",
  "cancel",
  "approve",
  "invite",
  "sign_in",
);
const KINDS = optionsOf(
  "campaign",
  "creative",
  "launch",
  "source",
  "publisher",
  "vapid_key",
  "user",
  "settings",
);
const FILTERS = [
  { id: "actor_id", label: "Who", choices: recordsOf(USERS) },
  { id: "action", label: "Action", choices: { options: ACTIONS, open: true } },
  { id: "resource_type", label: "Kind", choices: { options: KINDS, open: true } },
];

/** The whole log, or the history of the record with the id `of`. */
export function AuditTable({ of }: { of?: string }) {
  const [params, change] = useUrlState();
  const opened = params.get("entry");
  return (
    <>
      <ResourceTable
        resource={AUDIT_LOG}
        columns={COLUMNS}
        filters={of ? FILTERS.slice(0, 2) : FILTERS}
        scope={of ? { resource_id: [of] } : undefined}
        empty="Every change is recorded here, with who made it."
      />
      {opened && (
        <Dialog title="Audit entry" placement="right" onClose={() => change({ entry: undefined })}>
          <DialogBody>
            <EntryDetail id={opened} />
          </DialogBody>
        </Dialog>
      )}
    </>
  );
}

function EntryDetail({ id }: { id: string }) {
  return (
    <Loaded query={useRecord("audit-log", id)}>
      {(entry) => (
        <>
          <Facts
            facts={{
              When: <Time at={entry.created_at} seconds />,
              Who: actorOf(entry),
              Address: entry.actor_address,
              Action: humanize(entry.action),
              [humanize(entry.resource_type)]: entry.resource_name,
              ID: entry.resource_id,
            }}
          />
          <ChangeTable entry={entry} />
        </>
      )}
    </Loaded>
  );
}
