import { Banknote } from "lucide-react";
import type { RowOf } from "@/api/resources";
import { Cents } from "@/features/currencies/money";
import { editAction } from "@/kit/resource";
import { columnsFor } from "@/kit/table/columns";
import { ResourceTable } from "@/kit/table/resource-table";
import { PaymentDialog } from "./payment-dialog";
import { BALANCES, PUBLISHER_FILTER } from "./resource";

const column = columnsFor<RowOf<"balances">>();
const money = (id: "balance" | "earned" | "adjusted" | "paid", header: string, help: string) =>
  column.custom(id, header, (row) => <Cents amount={row[id]} currency={row.currency} />, {
    numeric: true,
    help,
    exports: id === "balance" ? [id, "currency"] : undefined,
  });
const COLUMNS = [
  column.link("publisher_name", "Publisher", BALANCES.link),
  money("balance", "Owed", "The sum of the publisher’s ledger. Below zero, it has been paid in advance."),
  money("earned", "Earned", "Earnings less reversals."),
  money("adjusted", "Adjusted", "Bonuses, deductions and opening balances."),
  money("paid", "Paid", "Payments that are not void."),
  column.text("last_paid_on", "Last paid", { newestFirst: true }),
];

export const BalancesTab = () => (
  <>
    <ResourceTable
      resource={BALANCES}
      columns={COLUMNS}
      sort="-balance"
      refreshSeconds={15}
      filters={[PUBLISHER_FILTER]}
      quickActions={[
        {
          ...editAction(BALANCES),
          label: "Pay",
          icon: Banknote,
          when: (row) => Number(row.balance) >= 0.005,
        },
      ]}
      empty="Give a publisher a rate, and what it earns appears here."
    />
    <PaymentDialog />
  </>
);
