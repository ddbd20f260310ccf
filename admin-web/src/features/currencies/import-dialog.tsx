import { useQuery } from "@tanstack/react-query";
import { useWatch } from "react-hook-form";
import * as z from "zod/mini";
import { call, type Schemas } from "@/api/client";
import { messageOf } from "@/api/errors";
import { CheckboxField } from "@/kit/form/fields";
import { FileField } from "@/kit/form/file-field";
import { FormDialog } from "@/kit/form/form";
import { BLANK_SPELLING, formData, SpellingFields } from "@/kit/form/spelling-fields";
import { counted } from "@/kit/format";
import { Notice } from "@/kit/states";
import { toast } from "@/kit/ui/toasts";
import { useReportingCurrency } from "./money";

const BLANK = { file: null as File | null, inverted: false, ...BLANK_SPELLING };
type Values = typeof BLANK;

const send = (values: Values, preview: boolean) =>
  call<Schemas["RateImportResult"]>("POST", "exchange-rates/import", {
    body: formData({ ...values, preview }),
  });

export function ImportDialog({ close }: { close: () => void }) {
  const base = useReportingCurrency();

  async function store(values: Values) {
    const { added, changed } = await send(values, false);
    toast(`Imported ${counted(added + changed, "rate")}`);
    close();
  }

  return (
    <FormDialog
      title="Import rates"
      description="All of the file is imported, or none of it."
      defaults={BLANK}
      rules={{ file: z.file("Choose a file.") }}
      submitLabel="Import"
      onSubmit={store}
      onClose={close}
    >
      <FileField
        name="file"
        label="File"
        accept=".csv,.tsv,.txt"
        hint="CSV with the columns date, currency and rate."
      />
      <CheckboxField name="inverted" label={`The file says what 1 ${base} buys`} />
      <SpellingFields />
      <Preview />
    </FormDialog>
  );
}

function Preview() {
  const values = useWatch() as Values;
  const { data, error } = useQuery({
    queryKey: ["rate preview", { ...values, file: [values.file?.name, values.file?.lastModified] }],
    queryFn: () => send(values, true),
    enabled: !!values.file,
    gcTime: 0,
  });
  if (error) return <Notice tone="bad">{messageOf(error)}</Notice>;
  if (!data) return null;
  return (
    <section aria-label="Preview" className="space-y-2 border-t pt-4">
      <p className="font-medium">
        {data.added} new, {data.changed} changed, {data.unchanged} as they are
      </p>
      <ul className="space-y-1 tabular-nums">
        {data.sample.map(({ currency, day, rate, previous }) => (
          <li key={currency + day}>
            <span className="text-muted-foreground mr-3">{day}</span>1 {currency} = {rate} {data.base}
            {previous && previous !== rate && <span className="text-warn"> (was {previous})</span>}
          </li>
        ))}
      </ul>
    </section>
  );
}
