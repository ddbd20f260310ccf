/** `?edit=new` opens it blank, and `?edit=<a balance's id>` with that balance to pay. */
import { useQuery } from "@tanstack/react-query";
import { useWatch } from "react-hook-form";
import { createRecord, listQuery, recordQuery } from "@/api/resources";
import { useCan } from "@/api/session";
import { FieldRow } from "@/kit/form/field";
import { CheckboxField, DateField, TextField } from "@/kit/form/fields";
import { FormDialog, required } from "@/kit/form/form";
import { formatMoney } from "@/kit/format";
import { toast } from "@/kit/ui/toasts";
import { NEEDS_PUBLISHER, PublisherField, todayInUtc, useOpening } from "./fields";
import { PAYMENTS } from "./resource";

export function PaymentDialog() {
  const { edit, publisher_id, close } = useOpening();
  const allowed = useCan()(PAYMENTS.write);
  const paying = !!edit && edit !== "new";
  const stored = useQuery({ ...recordQuery("balances", edit ?? ""), enabled: paying, staleTime: 0 });
  if (!edit || !allowed || (paying && (!stored.data || !stored.isFetchedAfterMount))) return null;
  const owed = paying ? stored.data : undefined;
  const defaults = {
    publisher_id: owed?.publisher_id ?? publisher_id,
    amount: owed ? formatMoney(Number(owed.balance)).replaceAll(",", "") : "",
    currency: owed?.currency ?? "",
    paid_on: todayInUtc(),
    method: "",
    reference: "",
    note: "",
    advance: false,
  };

  async function record(values: typeof defaults) {
    const payment = await createRecord("payments", { ...values, currency: values.currency || undefined });
    toast(`Recorded ${PAYMENTS.label(payment)}`);
    close();
  }

  return (
    <FormDialog
      title="Record a payment"
      description="This notes a payment that you have made. It sends no money."
      defaults={defaults}
      rules={{ ...NEEDS_PUBLISHER, amount: required() }}
      submitLabel="Record payment"
      onSubmit={record}
      onClose={close}
    >
      <PublisherField />
      <AmountFields />
      <FieldRow>
        <DateField name="paid_on" label="Paid on" />
        <TextField name="method" label="Method" placeholder="Bank transfer" />
      </FieldRow>
      <TextField name="reference" label="Reference" hint="The transfer’s id. The publisher sees it." />
      <TextField name="note" label="Note" multiline hint="The publisher does not see it." />
      <CheckboxField name="advance" label="An advance: allow more than is owed" />
    </FormDialog>
  );
}

export function AmountFields() {
  const id = useWatch({ name: "publisher_id" }) as string;
  const balances = useQuery({ ...listQuery("balances", { publisher_id: [id] }), enabled: !!id }).data?.items;
  const owed = balances?.map(({ balance, currency }) => `${formatMoney(Number(balance))} ${currency}`);
  return (
    <FieldRow>
      <TextField name="amount" label="Amount" hint={owed && `Owed: ${owed.join(" and ") || "nothing"}.`} />
      <TextField
        name="currency"
        label="Currency"
        placeholder={balances?.length === 1 ? balances[0]?.currency : undefined}
      />
    </FieldRow>
  );
}
