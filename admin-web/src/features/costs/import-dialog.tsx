import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useEffect, useEffectEvent } from "react";
import { useFormContext, useWatch } from "react-hook-form";
import * as z from "zod/mini";
import { call } from "@/api/client";
import { ApiError } from "@/api/errors";
import { queryClient } from "@/api/query-client";
import { listQuery, recordQuery } from "@/api/resources";
import { SOURCES } from "@/features/sources/resource";
import { FieldGroup, FieldRow } from "@/kit/form/field";
import { DateField, SelectField, TextField } from "@/kit/form/fields";
import { FileField } from "@/kit/form/file-field";
import { FormDialog } from "@/kit/form/form";
import { PickerField } from "@/kit/form/list-fields";
import { formData, SpellingFields } from "@/kit/form/spelling-fields";
import { counted } from "@/kit/format";
import { recordsOf } from "@/kit/pickers/choices";
import { Notice } from "@/kit/states";
import { toast, toastError } from "@/kit/ui/toasts";
import { useDebounced } from "@/kit/use-debounced";
import { Outcome } from "./outcome";
import { BLANK_READING, FIELDS, readingOf, valuesOf, type FileOutcome } from "./reading";
import { COST_MAPPINGS } from "./resource";
import { RESTATING, SharedFields } from "./shared-fields";

const BLANK = { file: null as File | null, day: "", saved: "", save_as: "", ...BLANK_READING };
type Values = typeof BLANK;

const QUESTIONS: Record<string, string> = {
  date_order: "The dates could have the day or the month first. Choose which, under “03/04/2026 is”.",
  decimal_mark: "An amount such as 1,250 could mean two things. Choose the decimal mark.",
  date_column: "Choose the column that has the date, or one day for the whole file.",
  source_column: "Choose the source that this traffic went to, or the column that names it.",
  cost_column: "Choose the column that has the cost.",
  campaign_column: "If the campaigns are the ad network’s own, set “Campaign column” to “Not read”.",
};

function fieldsOf(values: Values) {
  const { choices, source_names } = readingOf(values);
  return { ...choices, day: values.day, source_names: JSON.stringify(source_names) };
}

const send = (fields: object, file: File | null, preview: boolean, signal?: AbortSignal) =>
  call<FileOutcome>("POST", "cost-imports", { body: formData({ ...fields, file, preview }), signal });

async function saveMapping(name: string, values: Values) {
  const { choices, source_names } = readingOf(values);
  const body = { name, reading: { ...choices, source_names } };
  const { items } = await queryClient.fetchQuery({
    ...listQuery("cost-mappings", { q: name }),
    staleTime: 0,
  });
  const same = items.find((mapping) => mapping.name === name);
  await (same
    ? call("PATCH", `cost-mappings/${same.id}`, { body })
    : call("POST", "cost-mappings", { body }));
}

export function ImportDialog({ close }: { close: () => void }) {
  async function store(values: Values) {
    const { row_count } = await send(fieldsOf(values), values.file, false);
    toast(`Imported ${counted(row_count, "cost")}`);
    if (values.save_as.trim()) await saveMapping(values.save_as.trim(), values).catch(toastError);
    close();
  }
  return (
    <FormDialog
      title="Import costs"
      description={RESTATING}
      placement="wide"
      defaults={BLANK}
      rules={{ file: z.file("Choose a file.") }}
      submitLabel="Import"
      onSubmit={store}
      onClose={close}
    >
      <Steps />
    </FormDialog>
  );
}

function usePreview(values: Values) {
  const { file } = values;
  const now = JSON.stringify(fieldsOf(values));
  const fields = useDebounced(now, 300);
  const query = useQuery({
    queryKey: ["cost preview", file?.name, file?.lastModified, file?.size, fields],
    queryFn: ({ signal }) => send(JSON.parse(fields) as object, file, true, signal),
    enabled: !!file,
    placeholderData: keepPreviousData,
    refetchOnWindowFocus: false,
    gcTime: 0,
  });
  return {
    data: file ? query.data : undefined,
    error: query.error,
    busy: query.isFetching || now !== fields,
  };
}

function Steps() {
  const values = useWatch() as Values;
  const { setValue } = useFormContext();
  const { data, error, busy } = usePreview(values);
  const saved = useQuery({ ...recordQuery("cost-mappings", values.saved), enabled: !!values.saved }).data;

  const adopt = useEffectEvent(() => {
    for (const [name, value] of Object.entries(saved ? valuesOf(saved) : BLANK_READING))
      setValue(name, value);
    setValue("save_as", "");
  });
  useEffect(() => void adopt(), [saved?.id]);

  const addUnknown = useEffectEvent((names: string[]) => {
    const added = names.filter((name) => !values.aliases.some((alias) => alias.name === name));
    if (added.length) setValue("aliases", [...values.aliases, ...added.map((name) => ({ name, id: "" }))]);
  });
  useEffect(() => void addUnknown(data?.unknown_sources ?? []), [data]);

  const asksForSheet = error instanceof ApiError && error.problem.code === "which_sheet";
  return (
    <div className="grid items-start gap-6 lg:grid-cols-[22rem_minmax(0,1fr)]">
      <div className="min-w-0 space-y-4">
        <FileField
          name="file"
          label="File"
          accept=".csv,.tsv,.txt,.xlsx,.gz"
          hint="CSV or XLSX, up to 25 MB."
        />
        {(asksForSheet || values.sheet) && <TextField name="sheet" label="Sheet" />}
        <PickerField
          name="saved"
          label="Saved mapping"
          choices={recordsOf(COST_MAPPINGS)}
          placeholder="None"
          empty=""
        />
        <SharedFields />
        {data && !data.columns.source && (
          <PickerField name="source_id" label="Source of every row" choices={recordsOf(SOURCES)} empty="" />
        )}
        {data && !data.columns.date && <DateField name="day" label="Day of every row" />}
        {values.file && <SpellingFields />}
        {data?.columns.source && values.aliases.length > 0 && (
          <FieldGroup title="The file’s names for your sources">
            {values.aliases.map(({ name }, at) => (
              <PickerField key={name} name={`aliases.${at}.id`} label={name} choices={recordsOf(SOURCES)} />
            ))}
          </FieldGroup>
        )}
        {data && <ColumnFields outcome={data} values={values} />}
        {data && (
          <TextField
            name="save_as"
            label="Save these choices as"
            placeholder={saved?.name}
            hint="Optional. A mapping with the same name is replaced."
          />
        )}
      </div>
      <div className="min-w-0 space-y-3 lg:sticky lg:top-0">
        {!values.file && (
          <Notice>
            Columns such as date, source, cost, subid, zone and country are recognised, and you can map any
            other. You will see what the file changes before anything is stored.
          </Notice>
        )}
        {data?.questions.map((name) => (
          <Notice key={name} tone="warn">
            {QUESTIONS[name]}
          </Notice>
        ))}
        <Outcome outcome={data} error={error} busy={busy} noun="Line" skipped={data?.skipped_lines} />
      </div>
    </div>
  );
}

function ColumnFields({ outcome, values }: { outcome: FileOutcome; values: Values }) {
  const headers = outcome.headers.map((value) => ({ value, label: value }));
  return (
    <FieldGroup title="Columns">
      <FieldRow>
        {FIELDS.map(({ name, label }) => {
          const found = values[`${name}_column`] ? "Automatic" : (outcome.columns[name] ?? "None found");
          const options = [{ value: "", label: found }, { value: "-", label: "Not read" }, ...headers];
          return (
            <SelectField key={name} name={`${name}_column`} label={`${label} column`} options={options} />
          );
        })}
      </FieldRow>
    </FieldGroup>
  );
}
