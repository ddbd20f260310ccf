import { Download } from "lucide-react";
import { useState } from "react";
import * as z from "zod/mini";
import { call, saveFile, type Schemas } from "@/api/client";
import { Amount } from "@/features/currencies/money";
import { FieldRow } from "@/kit/form/field";
import { TextField } from "@/kit/form/fields";
import { FileField } from "@/kit/form/file-field";
import { Form } from "@/kit/form/form";
import { PickerField } from "@/kit/form/list-fields";
import { BLANK_SPELLING, formData, SpellingFields } from "@/kit/form/spelling-fields";
import { counted, DASH, formatCount, humanize } from "@/kit/format";
import { TIME_ZONES } from "@/kit/pickers/standard-choices";
import { Notice } from "@/kit/states";
import { useZone } from "@/kit/time/zone";
import { Badge } from "@/kit/ui/badge";
import { Button, TextLink } from "@/kit/ui/button";
import { Card, Facts } from "@/kit/ui/card";
import { toastError } from "@/kit/ui/toasts";
import type { Config } from "./resource";

type Check = Schemas["StatementCheck"];

const KINDS = {
  missing: "No postback counted",
  amount_differs: "Amount differs",
  status_differs: "Status differs",
  repeated: "Listed again",
  not_in_statement: "Not in the statement",
};
const HEADERS = {
  external_id_column: "Transaction ID column",
  click_id_column: "Click ID column",
  payout_column: "Payout column",
  status_column: "Status column",
};

export function StatementTab({ config }: { config: Config }) {
  const path = `statement-checks/${config.id}`;
  const blank = {
    file: null as File | null,
    timezone: useZone(),
    first_day: "",
    last_day: "",
    ...BLANK_SPELLING,
  };
  const [done, setDone] = useState<{ check: Check; body: FormData }>();

  async function run(values: typeof blank) {
    const body = formData(values);
    setDone(undefined);
    setDone({ check: await call<Check>("POST", path, { body }), body });
  }

  const download = async () =>
    saveFile(
      await call<Blob>("POST", `${path}/export`, { body: done?.body, parseAs: "blob" }),
      "statement-check.csv",
    );

  return (
    <>
      <Form
        defaults={{ ...blank, ...Object.fromEntries(Object.keys(HEADERS).map((name) => [name, ""])) }}
        rules={{ file: z.file("Choose a file.") }}
        submitLabel="Check"
        onSubmit={run}
      >
        <Card title="The network’s statement" className="max-w-3xl">
          <FileField
            name="file"
            label="File"
            accept=".csv,.tsv,.txt,.gz"
            hint="CSV with a payout and a transaction or click ID in each row. Nothing is stored or changed."
          />
          <details>
            <summary className="text-link cursor-pointer font-medium">Period, columns and spelling</summary>
            <div className="space-y-4 pt-3">
              <FieldRow>
                <TextField
                  name="first_day"
                  label="First day"
                  placeholder="The statement’s first"
                  hint="Such as 2026-01-31."
                />
                <TextField name="last_day" label="Last day" placeholder="The statement’s last" />
                {Object.entries(HEADERS).map(([name, label]) => (
                  <TextField key={name} name={name} label={label} placeholder="Found by its header" />
                ))}
              </FieldRow>
              <SpellingFields />
              <PickerField name="timezone" label="The network’s time zone" choices={TIME_ZONES} />
            </div>
          </details>
        </Card>
      </Form>
      {done && (
        <Result check={done.check} configId={config.id} download={() => void download().catch(toastError)} />
      )}
    </>
  );
}

function Result({ check, configId, download }: { check: Check; configId: string; download: () => void }) {
  const found = Object.values(check.counts).reduce((sum, count) => sum + count, 0);
  const side = (status: string | null, amount: string | null, currency: string) =>
    status ? (
      <>
        <Amount amount={amount} currency={currency} /> {status}
      </>
    ) : (
      DASH
    );
  const actions = found > 0 && (
    <Button size="small" icon={Download} onClick={download}>
      Export CSV
    </Button>
  );
  return (
    <Card title="Result" actions={actions}>
      <Notice tone={found ? "warn" : "good"}>
        {formatCount(check.matching)} of {counted(check.transactions, "transaction")} match.
        {Object.entries(check.counts).map(
          ([kind, count]) => ` ${KINDS[kind as keyof typeof KINDS]}: ${formatCount(count)}.`,
        )}
      </Notice>
      <Facts
        facts={{
          Period: check.first_day && `${check.first_day} to ${check.last_day}`,
          "Columns read": Object.values(check.columns).join(", "),
          ...Object.fromEntries(
            check.totals.map(({ currency, statement, ours }) => [
              `Approved ${currency}`,
              `${statement} in the statement, ${ours} here`,
            ]),
          ),
        }}
      />
      {found > 0 && (
        <div tabIndex={0} role="region" aria-label="Findings" className="overflow-x-auto">
          <table className="w-full text-left whitespace-nowrap [&_:is(td,th)]:py-1.5 [&_:is(td,th)]:pr-4">
            <thead className="text-muted-foreground text-xs">
              <tr>
                {["finding", "transaction", "line", "statement", "here"].map((name) => (
                  <th key={name} className="font-medium">
                    {humanize(name)}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {check.findings.map((row, index) => (
                <tr key={index} className="border-t">
                  <td>
                    <Badge tone={row.kind === "missing" ? "bad" : "warn"}>{KINDS[row.kind]}</Badge>
                  </td>
                  <td>
                    <TextLink
                      to={`/postbacks?${new URLSearchParams({ config_id: configId, q: row.external_id || row.click_id })}`}
                    >
                      {row.external_id || row.click_id}
                    </TextLink>
                  </td>
                  <td>{row.line ?? DASH}</td>
                  <td>{side(row.statement_status, row.statement_amount, row.statement_currency)}</td>
                  <td>{side(row.our_status, row.our_amount, row.our_currency)}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
      {found > check.findings.length && (
        <p className="text-muted-foreground">The export has all {formatCount(found)}.</p>
      )}
    </Card>
  );
}
