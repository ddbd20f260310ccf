import { useWatch } from "react-hook-form";
import type { RowOf } from "@/api/resources";
import { Amount, useReportingCurrency } from "@/features/currencies/money";
import { SOURCES } from "@/features/sources/resource";
import { Editor } from "@/kit/form/editor";
import { FieldRow } from "@/kit/form/field";
import { DateField, SelectField, TextField } from "@/kit/form/fields";
import { required } from "@/kit/form/form";
import { PickerField } from "@/kit/form/list-fields";
import { countryName } from "@/kit/format";
import { recordsOf } from "@/kit/pickers/choices";
import { COUNTRIES } from "@/kit/pickers/standard-choices";
import { deleteAction, editAction, editLink } from "@/kit/resource";
import { Notice } from "@/kit/states";
import { columnsFor } from "@/kit/table/columns";
import { ResourceTable } from "@/kit/table/resource-table";
import { NEEDS_PUBLISHER, PublisherField, todayInUtc, useOpening } from "./fields";
import { MODELS, PUBLISHER_FILTER, RATES } from "./resource";

type Rate = RowOf<"payout-rates">;

const MODEL_OPTIONS = Object.entries(MODELS).map(([value, label]) => ({ value, label }));

const column = columnsFor<Rate>();
const COLUMNS = [
  column.link("publisher_name", "Publisher", (rate) => editLink(rate.id)),
  column.custom(
    "amount",
    "Rate",
    ({ model, amount, currency }) =>
      model === "revenue_share" ? `${Number(amount)}%` : <Amount amount={amount} currency={currency} />,
    { numeric: true, exports: ["amount", "currency"] },
  ),
  column.custom("model", "Model", (rate) => MODELS[rate.model]),
  column.custom("source_name", "Source", (rate) => rate.source_name ?? "All"),
  column.custom("country", "Country", (rate) => countryName(rate.country) || "All"),
  column.text("effective_from", "From", { newestFirst: true }),
  column.text("effective_to", "Until", { newestFirst: true }),
];

export function RatesTab() {
  const { edit, publisher_id } = useOpening();
  const currency = useReportingCurrency();
  return (
    <>
      <p className="text-muted-foreground">
        One rate applies at a time: one for the source and country, else for the source, else for the country,
        else the publisher’s general one. Among equals, the latest to begin wins.
      </p>
      <ResourceTable
        resource={RATES}
        columns={COLUMNS}
        sort="publisher_name"
        filters={[
          PUBLISHER_FILTER,
          { id: "source_id", label: "Source", choices: recordsOf(SOURCES) },
          { id: "model", label: "Model", choices: { options: MODEL_OPTIONS } },
        ]}
        rowActions={[
          editAction(RATES),
          deleteAction(RATES, "All that it earned is reversed in the ledger. To end it, give it a last day."),
        ]}
        empty="A publisher earns nothing until it has a rate. Your own sites need none."
      />
      <Editor
        resource={RATES}
        blank={{
          publisher_id,
          model: "revenue_share",
          amount: "",
          currency,
          source_id: null,
          country: "",
          effective_from: todayInUtc(),
          effective_to: null,
        }}
        rules={{ ...NEEDS_PUBLISHER, amount: required() }}
      >
        <RateFields creating={edit === "new"} />
      </Editor>
    </>
  );
}

function RateFields({ creating }: { creating: boolean }) {
  const { model, publisher_id, effective_from = "" } = useWatch<Rate>();
  const sources = recordsOf(SOURCES, { publisher_id: publisher_id ? [publisher_id] : [] });
  return (
    <>
      {creating && <PublisherField />}
      <SelectField name="model" label="Model" options={MODEL_OPTIONS} />
      <FieldRow>
        <TextField name="amount" label={model === "revenue_share" ? "Percent of revenue" : "Price"} />
        <TextField name="currency" label="Owed in" />
        <PickerField name="source_id" label="Source" choices={sources} placeholder="All" empty={null} />
        <PickerField name="country" label="Country" choices={COUNTRIES} placeholder="All" empty="" />
        <DateField name="effective_from" label="From" hint="Days are in UTC." />
        <DateField name="effective_to" label="Until" nullable hint="Optional, and included." />
      </FieldRow>
      {effective_from < todayInUtc() && (
        <Notice tone="warn">
          Earnings are worked out again from {effective_from}, and the ledger gets the difference.
          {!creating && " To change the rate from now on, add a new one."}
        </Notice>
      )}
    </>
  );
}
