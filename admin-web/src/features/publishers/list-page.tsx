import { KeyRound, Percent, Wallet, type LucideIcon } from "lucide-react";
import type { RowOf } from "@/api/resources";
import type { Permission } from "@/api/session";
import { PerformanceTable } from "@/features/reports/performance-table";
import type { Action } from "@/kit/actions/action";
import { Editor } from "@/kit/form/editor";
import { TextField } from "@/kit/form/fields";
import { required } from "@/kit/form/form";
import { NewButton } from "@/kit/new-button";
import { Page } from "@/kit/page";
import { oneOf } from "@/kit/pickers/choices";
import { ACTIVATE, archive, deleteAction, editAction, editLink, PAUSE, statusActions } from "@/kit/resource";
import { columnsFor } from "@/kit/table/columns";
import { RangePicker } from "@/kit/time/range-picker";
import { PUBLISHERS } from "./resource";

const column = columnsFor<RowOf<"publishers">>();
const COLUMNS = [
  column.link("name", "Publisher", (publisher) => editLink(publisher.id)),
  column.status(),
  column.text("email", "Email"),
  column.link("source_count", "Sources", (publisher) => `/sources?publisher_id=${publisher.id}`, {
    numeric: true,
  }),
  column.time("created_at", "Created", { hidden: true }),
  column.text("id", "ID", { hidden: true }),
];

const payouts = (
  label: string,
  tab: string,
  icon: LucideIcon,
  permission: Permission,
): Action<{ id: string }> => ({
  label,
  icon,
  permission,
  run: ({ id }, navigate) => navigate(`/payouts/${tab}?publisher_id=${id}`),
});

export default function PublishersPage() {
  return (
    <Page
      title="Publishers"
      actions={
        <>
          <RangePicker />
          <NewButton resource={PUBLISHERS} />
        </>
      }
    >
      <PerformanceTable
        resource={PUBLISHERS}
        columns={COLUMNS}
        metrics={["sent", "clicks", "ctr", "subscribed", "unsubscribed"]}
        filters={[{ id: "status", label: "Status", choices: oneOf("active", "paused", "archived") }]}
        rowActions={[
          editAction(PUBLISHERS),
          payouts("Rates", "rates", Percent, "payouts:read"),
          payouts("Ledger", "ledger", Wallet, "payouts:read"),
          payouts("API keys", "keys", KeyRound, "publisher_keys:manage"),
          deleteAction(PUBLISHERS, "Only a publisher with no sources or campaigns can be deleted."),
        ]}
        bulkActions={statusActions(PUBLISHERS, [
          ACTIVATE,
          {
            ...PAUSE,
            done: "Paused. Its sources collect nobody new, and their subscribers still get pushes.",
          },
          archive(
            "Its sources stop collecting, and launches leave their subscribers out. You can undo this.",
          ),
        ])}
        empty="A publisher owns the sites that collect subscribers. Add one, then give it a source."
      />
      <Editor
        resource={PUBLISHERS}
        placement="center"
        blank={{ name: "", email: null }}
        rules={{ name: required() }}
      >
        <TextField name="name" label="Name" />
        <TextField name="email" label="Email" type="email" nullable hint="Optional." />
      </Editor>
    </Page>
  );
}
