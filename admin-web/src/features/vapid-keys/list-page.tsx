import { Hourglass, Upload } from "lucide-react";
import type { RowOf } from "@/api/resources";
import { useCan } from "@/api/session";
import { Editor } from "@/kit/form/editor";
import { TextField } from "@/kit/form/fields";
import { required } from "@/kit/form/form";
import { NewButton } from "@/kit/new-button";
import { Page } from "@/kit/page";
import { oneOf } from "@/kit/pickers/choices";
import { ACTIVATE, editAction, editLink, forOne, statusActions } from "@/kit/resource";
import { columnsFor, type Column } from "@/kit/table/columns";
import { ResourceTable } from "@/kit/table/resource-table";
import { Button } from "@/kit/ui/button";
import { Copyable } from "@/kit/ui/copy";
import { useUrlState } from "@/kit/url-state";
import { ImportKeyDialog } from "./import-dialog";
import { VAPID_KEYS } from "./resource";
import { Remaining, useRevoke } from "./usage";

const column = columnsFor<RowOf<"vapid-keys">>();
const COLUMNS: Column<RowOf<"vapid-keys">>[] = [
  column.link("name", "Key", (key) => editLink(key.id)),
  column.status(),
  {
    id: "subscribers",
    header: "Subscribers",
    numeric: true,
    sortable: false,
    exports: [],
    cell: (key) => <Remaining vapidKey={key} />,
  },
  column.custom("public_key", "Public key", (key) => (
    <Copyable text={key.public_key} label={`the public key of ${key.name}`} />
  )),
  column.link("source_count", "Sources", (key) => `/sources?vapid_key_id=${key.id}`, { numeric: true }),
  column.time("created_at", "Created"),
];

const STATUS_ACTIONS = statusActions(VAPID_KEYS, [
  { ...ACTIVATE, from: ["deprecated"] },
  { to: "deprecated", from: ["active"], label: "Deprecate", icon: Hourglass, done: "Deprecated" },
]);

export default function VapidKeysPage() {
  const [params, change] = useUrlState();
  const mayWrite = useCan()(VAPID_KEYS.write);
  const revoke = useRevoke();
  const actions = mayWrite && (
    <>
      <Button icon={Upload} onClick={() => change({ import: "key" }, true)}>
        Import a key
      </Button>
      <NewButton resource={VAPID_KEYS} label="Generate a key" />
    </>
  );
  return (
    <Page title="VAPID keys" actions={actions}>
      <ResourceTable
        resource={VAPID_KEYS}
        columns={COLUMNS}
        filters={[{ id: "status", label: "Status", choices: oneOf("active", "deprecated", "revoked") }]}
        rowActions={[{ ...editAction(VAPID_KEYS), label: "Rename" }, ...STATUS_ACTIONS.map(forOne), revoke]}
        empty="A key proves to push services that a push is yours. The first is generated with your first source."
      />
      <p className="text-muted-foreground max-w-3xl text-xs">
        To rotate a key, generate a new one, choose it in each source’s settings, then deprecate the old one.
        A deprecated key still signs pushes to those who subscribed under it, and they move to the new key on
        their next visit. Private keys never leave the server.
      </p>
      <Editor resource={VAPID_KEYS} placement="center" blank={{ name: "" }} rules={{ name: required() }}>
        <TextField name="name" label="Name" />
      </Editor>
      {mayWrite && params.has("import") && <ImportKeyDialog close={() => change({ import: undefined })} />}
    </Page>
  );
}
