import { CalendarDays, X } from "lucide-react";
import { createRecord, type RowOf } from "@/api/resources";
import { useCan } from "@/api/session";
import { Cents, Sums } from "@/features/currencies/money";
import { SOURCES } from "@/features/sources/resource";
import { TextField } from "@/kit/form/fields";
import { FormDialog, required } from "@/kit/form/form";
import { humanize } from "@/kit/format";
import { oneOf, recordsOf } from "@/kit/pickers/choices";
import { columnsFor } from "@/kit/table/columns";
import { ResourceTable } from "@/kit/table/resource-table";
import { useRange } from "@/kit/time/range";
import { RangePicker } from "@/kit/time/range-picker";
import { Badge, type Tone } from "@/kit/ui/badge";
import { Button } from "@/kit/ui/button";
import { toast } from "@/kit/ui/toasts";
import { useUrlState } from "@/kit/url-state";
import { NEEDS_PUBLISHER, PublisherField, useOpening } from "./fields";
import { AmountFields } from "./payment-dialog";
import { LEDGER, PUBLISHER_FILTER } from "./resource";

type Entry = RowOf<"ledger-entries">;

const KINDS: Record<Entry["kind"], Tone> = {
  earning: "neutral",
  reversal: "warn",
  adjustment: "info",
  payment: "good",
  payment_void: "bad",
};

const column = columnsFor<Entry>();
const COLUMNS = [
  column.text("day", "Day (UTC)", { newestFirst: true }),
  column.text("publisher_name", "Publisher"),
  column.custom("amount", "Amount", (row) => <Cents amount={row.amount} currency={row.currency} />, {
    numeric: true,
    exports: ["amount", "currency"],
    total: (totals) => <Sums amounts={totals as Record<string, string>} />,
  }),
  column.custom("kind", "Kind", ({ kind }) => <Badge tone={KINDS[kind]}>{humanize(kind)}</Badge>),
  column.link("source_name", "Source", (row) => `/sources/${row.source_id}`),
  column.text("note", "Note"),
  column.time("updated_at", "Posted"),
];

export function LedgerTab() {
  const { edit, publisher_id, close } = useOpening();
  const adjusting = useCan()(LEDGER.write) && edit === "new";
  const [params, change] = useUrlState();
  const range = useRange();
  // With every day, the total is the balance.
  const dated = params.has("range");
  const defaults = { publisher_id, amount: "", currency: "", note: "" };

  async function adjust(values: typeof defaults) {
    await createRecord("ledger-entries", { ...values, currency: values.currency || undefined });
    toast("Adjusted");
    close();
  }

  return (
    <>
      <ResourceTable
        resource={LEDGER}
        columns={COLUMNS}
        sort="-day"
        scope={dated ? { first_day: range.from, last_day: range.to } : {}}
        tools={
          <>
            {dated && <RangePicker />}
            <Button
              icon={dated ? X : CalendarDays}
              onClick={() => change({ range: dated ? undefined : "month", page: undefined })}
            >
              {dated ? "All days" : "Choose days"}
            </Button>
          </>
        }
        filters={[
          PUBLISHER_FILTER,
          { id: "source_id", label: "Source", choices: recordsOf(SOURCES) },
          { id: "kind", label: "Kind", choices: oneOf(...Object.keys(KINDS)) },
        ]}
        empty="Earnings, reversals and payments appear here. A balance is their sum."
      />
      {adjusting && (
        <FormDialog
          title="Adjust a balance"
          description="A positive amount is owed to the publisher, and a negative one is deducted. Reports do not change."
          placement="center"
          defaults={defaults}
          rules={{ ...NEEDS_PUBLISHER, amount: required(), note: required() }}
          submitLabel="Post adjustment"
          onSubmit={adjust}
          onClose={close}
        >
          <PublisherField />
          <AmountFields />
          <TextField name="note" label="Reason" placeholder="Opening balance" />
        </FormDialog>
      )}
    </>
  );
}
