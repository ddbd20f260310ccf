import { Ban } from "lucide-react";
import { useState } from "react";
import { answer, api, call, type Schemas } from "@/api/client";
import type { RowOf } from "@/api/resources";
import { useSettings } from "@/api/settings";
import type { Action } from "@/kit/actions/action";
import { Editor } from "@/kit/form/editor";
import { NumberField, TextField } from "@/kit/form/fields";
import { FormDialog, required } from "@/kit/form/form";
import { oneOf } from "@/kit/pickers/choices";
import { editAction } from "@/kit/resource";
import { columnsFor } from "@/kit/table/columns";
import { ResourceTable } from "@/kit/table/resource-table";
import { Button } from "@/kit/ui/button";
import { CodeBlock } from "@/kit/ui/copy";
import { Dialog, DialogBody, DialogFooter } from "@/kit/ui/dialog";
import { NEEDS_PUBLISHER, PublisherField, useOpening } from "./fields";
import { KEYS, PUBLISHER_FILTER } from "./resource";

const column = columnsFor<RowOf<"publisher-keys">>();
const COLUMNS = [
  column.text("publisher_name", "Publisher"),
  column.text("name", "Name"),
  column.status(),
  column.custom("prefix", "Key", (key) => <code className="text-xs">{key.prefix}…</code>),
  column.count("requests_per_minute", "Requests a minute"),
  column.time("last_used_at", "Last used"),
  column.time("created_at", "Created"),
];

const REVOKE: Action<RowOf<"publisher-keys">> = {
  label: "Revoke",
  icon: Ban,
  permission: KEYS.write,
  destructive: true,
  when: (key) => key.status === "active",
  confirm: (key) => ({
    title: `Revoke “${KEYS.label(key)}”?`,
    consequence: "Its next request is refused. This cannot be undone.",
    button: "Revoke key",
  }),
  run: (key) => call("POST", `publisher-keys/${key.id}/revoke`),
  done: "Revoked",
};

const BLANK = { name: "API key", requests_per_minute: 60 };
const FIELDS = (
  <>
    <TextField name="name" label="Name" />
    <NumberField name="requests_per_minute" label="Requests a minute" hint="From 1 to 6,000." />
  </>
);

export function KeysTab() {
  const { edit, publisher_id, close } = useOpening();
  const [issued, setIssued] = useState<Schemas["IssuedKey"]>();
  return (
    <>
      <p className="text-muted-foreground">
        With a key, a publisher reads its own sources, snippets, statistics, balance and payments. It never
        sees your revenue, costs or campaigns.
      </p>
      <ResourceTable
        resource={KEYS}
        columns={COLUMNS}
        filters={[PUBLISHER_FILTER, { id: "status", label: "Status", choices: oneOf("active", "revoked") }]}
        rowActions={[editAction(KEYS), REVOKE]}
        empty="Create one for a publisher that wants its figures by API."
      />
      {edit === "new" ? (
        <FormDialog
          title="New key"
          placement="center"
          defaults={{ publisher_id, ...BLANK }}
          rules={{ ...NEEDS_PUBLISHER, name: required() }}
          submitLabel="Create key"
          onSubmit={(body) =>
            answer(api.POST("/api/v1/publisher-keys", { body })).then(setIssued).then(close)
          }
          onClose={close}
        >
          <PublisherField />
          {FIELDS}
        </FormDialog>
      ) : (
        <Editor resource={KEYS} placement="center" blank={BLANK} rules={{ name: required() }}>
          {FIELDS}
        </Editor>
      )}
      {issued && <Issued issued={issued} close={() => setIssued(undefined)} />}
    </>
  );
}

function Issued({ issued, close }: { issued: Schemas["IssuedKey"]; close: () => void }) {
  const url = `${useSettings().data?.public_url}/v1/publisher/statistics`;
  return (
    <Dialog
      title={`The key for ${issued.publisher_name}`}
      description="Copy it now. It is not stored, so it cannot be shown again."
      onClose={close}
    >
      <DialogBody className="pt-1">
        <CodeBlock label="key" text={issued.key} />
        <CodeBlock label="example" text={`curl -H "Authorization: Bearer ${issued.key}" ${url}`} />
      </DialogBody>
      <DialogFooter>
        <Button variant="primary" onClick={close}>
          Done
        </Button>
      </DialogFooter>
    </Dialog>
  );
}
