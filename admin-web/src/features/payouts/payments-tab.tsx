import { Ban } from "lucide-react";
import { call } from "@/api/client";
import type { RowOf } from "@/api/resources";
import { Cents } from "@/features/currencies/money";
import type { Action } from "@/kit/actions/action";
import { oneOf } from "@/kit/pickers/choices";
import { columnsFor } from "@/kit/table/columns";
import { ResourceTable } from "@/kit/table/resource-table";
import { PaymentDialog } from "./payment-dialog";
import { PAYMENTS, PUBLISHER_FILTER } from "./resource";

const column = columnsFor<RowOf<"payments">>();
const COLUMNS = [
  column.link("publisher_name", "Publisher", (row) => `/payouts/ledger?publisher_id=${row.publisher_id}`),
  column.custom("amount", "Amount", (row) => <Cents amount={row.amount} currency={row.currency} />, {
    numeric: true,
    exports: ["amount", "currency"],
  }),
  column.text("paid_on", "Paid on", { newestFirst: true }),
  column.status(),
  column.text("method", "Method"),
  column.text("reference", "Reference"),
  column.text("note", "Note"),
  column.text("recorded_by", "Recorded by"),
];

const VOID: Action<RowOf<"payments">> = {
  label: "Void",
  icon: Ban,
  permission: PAYMENTS.write,
  destructive: true,
  when: (payment) => payment.status === "paid",
  confirm: (payment) => ({
    title: `Void the payment of ${PAYMENTS.label(payment)}?`,
    consequence: "The amount is owed again. The payment and its voiding both stay in the ledger.",
    button: "Void payment",
  }),
  run: (payment) => call("POST", `payments/${payment.id}/void`),
  done: "Voided",
};

export const PaymentsTab = () => (
  <>
    <ResourceTable
      resource={PAYMENTS}
      columns={COLUMNS}
      sort="-paid_on"
      filters={[PUBLISHER_FILTER, { id: "status", label: "Status", choices: oneOf("paid", "void") }]}
      rowActions={[VOID]}
      empty="When you have paid a publisher, record it here to lower the balance."
    />
    <PaymentDialog />
  </>
);
