/** Typing costs in, or editing all that one traffic account has for a source's day. */
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Plus, Trash2 } from "lucide-react";
import { useFieldArray, useFormContext, useWatch } from "react-hook-form";
import { call, type Schemas } from "@/api/client";
import type { Page, RowOf } from "@/api/resources";
import { CAMPAIGNS } from "@/features/campaigns/resource";
import { SOURCES } from "@/features/sources/resource";
import { DateField, TextField } from "@/kit/form/fields";
import { FormDialog } from "@/kit/form/form";
import { PickerField } from "@/kit/form/list-fields";
import { counted } from "@/kit/format";
import { recordsOf } from "@/kit/pickers/choices";
import { COUNTRIES } from "@/kit/pickers/standard-choices";
import { Failure } from "@/kit/states";
import { useRange } from "@/kit/time/range";
import { Button, IconButton } from "@/kit/ui/button";
import { Dialog } from "@/kit/ui/dialog";
import { toast } from "@/kit/ui/toasts";
import { useUrlState } from "@/kit/url-state";
import { useDebounced } from "@/kit/use-debounced";
import { Outcome } from "./outcome";
import { RESTATING, SharedFields } from "./shared-fields";

const MOST_ROWS = 200;
const BLANK_ROW = {
  day: "",
  source_id: "",
  amount: "",
  subid: "",
  country: null as string | null,
  campaign_id: null as string | null,
};

interface Values {
  account: string;
  currency: string;
  timezone: string;
  rows: (typeof BLANK_ROW)[];
}

const send = (values: Values, preview: boolean) =>
  call<Schemas["CostOutcome"]>("POST", "costs", {
    body: { ...values, currency: values.currency || null, timezone: values.timezone || null, preview },
  });

async function dayOf(id: string): Promise<Values> {
  const { account, source_id, day, currency, timezone } = await call<RowOf<"costs">>("GET", `costs/${id}`);
  const query = { account, source_id, first_day: day, last_day: day, sort: "subid", limit: MOST_ROWS };
  const { items, total } = await call<Page<RowOf<"costs">>>("GET", "costs", { params: { query } });
  if (total > MOST_ROWS || items.some((it) => it.currency !== currency || it.timezone !== timezone)) {
    throw new Error(
      `This day has more than ${MOST_ROWS} rows, or several currencies or time zones. Import a corrected file.`,
    );
  }
  const rows = items.map(({ amount, subid, country, campaign_id }) => {
    return { day, source_id, amount, subid, country: country || null, campaign_id };
  });
  return { account, currency, timezone, rows };
}

export function EntryDialog({ id, close }: { id: string; close: () => void }) {
  const { today } = useRange();
  const source_id = useUrlState()[0].get("source_id") ?? "";
  const creating = id === "new";
  const stored = useQuery({
    queryKey: ["cost day", id],
    queryFn: () => dayOf(id),
    enabled: !creating,
    gcTime: 0,
    retry: false,
  });
  const blank = { account: "", currency: "", timezone: "", rows: [{ ...BLANK_ROW, day: today, source_id }] };
  const defaults = creating ? blank : stored.data;

  async function store(values: Values) {
    toast(`Saved ${counted((await send(values, false)).row_count, "cost")}`);
    close();
  }

  if (!defaults) {
    return (
      stored.error && (
        <Dialog title="Edit costs" onClose={close}>
          <Failure error={stored.error} retry={stored.refetch} />
        </Dialog>
      )
    );
  }
  return (
    <FormDialog
      title={creating ? "Enter costs" : "Edit costs"}
      description={RESTATING}
      placement="wide"
      defaults={defaults}
      submitLabel="Save costs"
      onSubmit={store}
      onClose={close}
    >
      <div className="grid gap-4 lg:grid-cols-2">
        <SharedFields />
      </div>
      <Rows />
      <Preview />
    </FormDialog>
  );
}

function Rows() {
  const { getValues } = useFormContext<Values>();
  const { fields, append, remove } = useFieldArray<Values>({ name: "rows" });
  function add() {
    const { day, source_id } = getValues("rows").at(-1) ?? BLANK_ROW;
    append({ ...BLANK_ROW, day, source_id });
  }
  return (
    <div className="space-y-2">
      {fields.map(({ id }, at) => (
        <div key={id} role="group" aria-label={`Row ${at + 1}`} className="flex gap-2 rounded-md border p-2">
          <div className="grid min-w-0 flex-1 grid-cols-2 gap-2 lg:grid-cols-6">
            <DateField name={`rows.${at}.day`} label="Day" />
            <PickerField name={`rows.${at}.source_id`} label="Source" choices={recordsOf(SOURCES)} />
            <TextField name={`rows.${at}.amount`} label="Cost" placeholder="0.00" />
            <TextField name={`rows.${at}.subid`} label="Subid" placeholder="All" />
            <PickerField name={`rows.${at}.country`} label="Country" choices={COUNTRIES} {...OPTIONAL} />
            <PickerField
              name={`rows.${at}.campaign_id`}
              label="Campaign"
              choices={recordsOf(CAMPAIGNS)}
              {...OPTIONAL}
            />
          </div>
          <IconButton
            label={`Remove row ${at + 1}`}
            icon={Trash2}
            className="mt-6"
            disabled={fields.length === 1}
            onClick={() => remove(at)}
          />
        </div>
      ))}
      <Button size="small" icon={Plus} disabled={fields.length >= MOST_ROWS} onClick={add}>
        Add a row
      </Button>
    </div>
  );
}

const OPTIONAL = { placeholder: "All", empty: null };

const isWhole = ({ rows, currency }: Values) =>
  /^([a-z]{3,5})?$/i.test(currency) &&
  rows.every((row) => /^20/.test(row.day) && row.source_id && /^\d+(\.\d+)?$/.test(row.amount));

function Preview() {
  const now = JSON.stringify(useWatch());
  const settled = useDebounced(now, 300);
  const values = JSON.parse(settled) as Values;
  const { data, error, isFetching } = useQuery({
    queryKey: ["cost entry preview", settled],
    queryFn: () => send(values, true),
    enabled: isWhole(values),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const busy = isFetching || now !== settled;
  return isWhole(values) && <Outcome outcome={data} error={error} busy={busy} noun="Row" />;
}
