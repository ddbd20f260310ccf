import { Coins, Upload } from "lucide-react";
import { useState } from "react";
import { answer, api } from "@/api/client";
import type { RowOf } from "@/api/resources";
import { useCan } from "@/api/session";
import { Editor } from "@/kit/form/editor";
import { TextField } from "@/kit/form/fields";
import { FormDialog, required } from "@/kit/form/form";
import { NewButton } from "@/kit/new-button";
import { Page } from "@/kit/page";
import { ANY_TEXT } from "@/kit/pickers/choices";
import { defineResource, deleteAction, editAction, editLink } from "@/kit/resource";
import { columnsFor } from "@/kit/table/columns";
import { ResourceTable } from "@/kit/table/resource-table";
import { Button } from "@/kit/ui/button";
import { useUrlState } from "@/kit/url-state";
import { ImportDialog } from "./import-dialog";
import { Amount, useReportingCurrency } from "./money";

const RATES = defineResource({
  name: "exchange-rates",
  noun: "rate",
  read: "reports:read",
  write: "exchange_rates:write",
  label: (rate) => `${rate.currency} from ${rate.day}`,
  link: (rate) => `/exchange-rates?edit=${rate.id}`,
});

const column = columnsFor<RowOf<"exchange-rates">>();
const COLUMNS = [
  column.link("currency", "Currency", (rate) => editLink(rate.id)),
  column.text("day", "From", { newestFirst: true }),
  column.custom("rate", "One unit is worth", (row) => <Amount amount={row.rate} currency={row.base} />, {
    numeric: true,
  }),
  column.time("updated_at", "Changed"),
];

export default function ExchangeRatesPage() {
  const can = useCan();
  const base = useReportingCurrency();
  const creating = useUrlState()[0].get("edit") === "new";
  const [dialog, setDialog] = useState<"import" | "currency">();
  const close = () => setDialog(undefined);
  return (
    <Page
      title="Exchange rates"
      actions={
        <>
          {can("settings:write") && (
            <Button icon={Coins} onClick={() => setDialog("currency")}>
              Reporting currency
            </Button>
          )}
          {can(RATES.write) && (
            <Button icon={Upload} onClick={() => setDialog("import")}>
              Import
            </Button>
          )}
          <NewButton resource={RATES} />
        </>
      }
    >
      <p className="text-muted-foreground">
        Reports are in {base}. A rate holds from its day until the currency’s next one. When you change a
        rate, the postbacks and costs that it concerns are converted again.
      </p>
      <ResourceTable
        resource={RATES}
        columns={COLUMNS}
        sort="-day"
        scope={{ base: base ? [base] : [] }}
        filters={[{ id: "currency", label: "Currency", choices: ANY_TEXT }]}
        rowActions={[
          editAction(RATES),
          deleteAction(RATES, "Its postbacks get the rate before it, or are flagged if there is none."),
        ]}
        empty={`A postback in another currency than ${base} is flagged until it has a rate. Add one, or import a file.`}
      />
      <Editor
        resource={RATES}
        placement="center"
        blank={{ currency: "", day: new Date().toISOString().slice(0, 10), rate: "" }}
        rules={{ currency: required(), rate: required() }}
      >
        {creating && (
          <>
            <TextField name="currency" label="Currency" placeholder="EUR" />
            <TextField name="day" label="From" hint="A day in UTC, such as 2026-01-31." />
          </>
        )}
        <TextField name="rate" label={`One unit in ${base}`} placeholder="1.085" />
      </Editor>
      {dialog === "import" && <ImportDialog close={close} />}
      {dialog === "currency" && (
        <FormDialog
          title="Reporting currency"
          description="Every past postback and cost is converted again. Those with no rate to the new currency leave the reports until you give them one. Publishers’ balances stay in their own currency. Going back restores today’s figures."
          placement="center"
          defaults={{ currency: base }}
          rules={{ currency: required() }}
          onSubmit={(body) =>
            answer(api.PUT("/api/v1/exchange-rates/reporting-currency", { body })).then(close)
          }
          onClose={close}
        >
          <TextField name="currency" label="Currency" />
        </FormDialog>
      )}
    </Page>
  );
}
