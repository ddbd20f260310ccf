import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useWatch } from "react-hook-form";
import { call, type Schemas } from "@/api/client";
import { useCan } from "@/api/session";
import { LAUNCHES } from "@/features/launches/resource";
import { CONFIGS } from "@/features/postback-configs/resource";
import { SOURCES } from "@/features/sources/resource";
import { PROVIDERS } from "@/features/subscribers/traits";
import { Field, FieldRow } from "@/kit/form/field";
import { CheckboxField, DateTimeField, SelectField } from "@/kit/form/fields";
import { FormDialog } from "@/kit/form/form";
import { PickerField } from "@/kit/form/list-fields";
import { counted } from "@/kit/format";
import { oneOf, optionsOf, recordsOf } from "@/kit/pickers/choices";
import { Notice } from "@/kit/states";
import { Input } from "@/kit/ui/input";
import { useUrlState } from "@/kit/url-state";
import { useDebounced } from "@/kit/use-debounced";
import { KINDS, type Job, type Kind } from "./resource";

const DAY_MS = 86_400_000;

function blankJob(kind: Kind, launch: string | null) {
  const yesterday = new Date(Date.now() - DAY_MS).toISOString();
  return {
    kind,
    launch_id: launch,
    include_unknown: false,
    config_id: [],
    outcome: [],
    created_from: null,
    created_to: null,
    first_day: yesterday.slice(0, 10),
    last_day: new Date().toISOString().slice(0, 10),
    start: `${yesterday.slice(0, 16)}:00.000Z`,
    end: null,
    source_id: [],
    provider: [],
    status: "invalid",
  };
}
type Values = ReturnType<typeof blankJob>;

const dayField = (name: string, label: string) => (
  <Field<string> name={name} label={label} hint="In UTC.">
    {(control, value, onChange) => (
      <Input {...control} type="date" value={value} onChange={({ target }) => onChange(target.value)} />
    )}
  </Field>
);
const period = (from: string, to: string) => (
  <FieldRow>
    <DateTimeField name={from} label="From" />
    <DateTimeField name={to} label="Until" hint="Empty means now." />
  </FieldRow>
);
const ENDED = recordsOf(LAUNCHES, { status: ["completed", "cancelled", "failed"] });
const LAUNCH = <PickerField name="launch_id" label="Launch" choices={ENDED} />;
const SUBSCRIBERS = (
  <>
    {period("start", "end")}
    <PickerField name="source_id" label="Sources" choices={recordsOf(SOURCES)} placeholder="All" multiple />
    <PickerField name="provider" label="Push services" choices={PROVIDERS} placeholder="All" multiple />
  </>
);

const FORMS: Record<Kind, { sends: (keyof Values)[]; fields: ReactNode }> = {
  requeue: {
    sends: ["launch_id", "include_unknown"],
    fields: (
      <>
        {LAUNCH}
        <CheckboxField
          name="include_unknown"
          label="Also the pushes whose outcome is unknown"
          hint="These may have arrived, so some subscribers could get the push twice."
        />
      </>
    ),
  },
  audience: { sends: ["launch_id"], fields: LAUNCH },
  postbacks: {
    sends: ["config_id", "outcome", "created_from", "created_to"],
    fields: (
      <>
        <PickerField
          name="config_id"
          label="Configs"
          choices={recordsOf(CONFIGS)}
          placeholder="All"
          multiple
        />
        <PickerField
          name="outcome"
          label="Outcomes"
          choices={oneOf("counted", "duplicate", "late", "unresolved", "flagged")}
          placeholder="All"
          multiple
        />
        {period("created_from", "created_to")}
      </>
    ),
  },
  aggregates: {
    sends: ["first_day", "last_day"],
    fields: (
      <FieldRow>
        {dayField("first_day", "First day")}
        {dayField("last_day", "Last day")}
      </FieldRow>
    ),
  },
  invalidations: { sends: ["start", "end", "source_id", "provider"], fields: SUBSCRIBERS },
  reactivation: {
    sends: ["status", "start", "end", "source_id", "provider"],
    fields: (
      <>
        <SelectField name="status" label="Who became" options={optionsOf("invalid", "retired")} />
        {SUBSCRIBERS}
      </>
    ),
  },
};

const bodyOf = (values: Values) =>
  Object.fromEntries(
    FORMS[values.kind].sends.flatMap((name) => (values[name] === null ? [] : [[name, values[name]]])),
  );

export function NewJob() {
  const [params, change] = useUrlState();
  const can = useCan();
  const options = Object.entries(KINDS).flatMap(([value, { label, permission }]) =>
    can(permission) ? [{ value: value as Kind, label }] : [],
  );
  const first = options.find(({ value }) => value === params.get("job")) ?? options[0];
  const close = (open?: string) => change({ edit: undefined, job: undefined, launch: undefined, open });
  const start = async (values: Values) =>
    close((await call<Job>("POST", `replay-jobs/${values.kind}`, { body: bodyOf(values) })).id);
  return first ? (
    <FormDialog
      title="New replay job"
      defaults={blankJob(first.value, params.get("launch"))}
      submitLabel="Start the job"
      onSubmit={start}
      onClose={() => close()}
    >
      <Choices options={options} />
    </FormDialog>
  ) : null;
}

function Choices({ options }: { options: { value: Kind; label: string }[] }) {
  const values = useWatch() as Values;
  const { kind } = values;
  const ready = values.launch_id || !FORMS[kind].sends.includes("launch_id");
  return (
    <>
      <SelectField name="kind" label="Job" options={options} hint={KINDS[kind].about} />
      <div key={kind} className="space-y-4">
        {FORMS[kind].fields}
        {ready && <Preview kind={kind} typed={JSON.stringify(bodyOf(values))} />}
      </div>
    </>
  );
}

function Preview({ kind, typed }: { kind: Kind; typed: string }) {
  const request = useDebounced(typed, 250);
  const { data, error } = useQuery({
    queryKey: ["replay preview", kind, request],
    queryFn: ({ signal }) =>
      call<Schemas["ReplayPreview"]>("POST", `replay-jobs/${kind}/preview`, {
        body: JSON.parse(request) as unknown,
        signal,
      }),
    // Once the job has started, asking again would only be refused.
    staleTime: "static",
    gcTime: 0,
  });
  if (error) return <Notice tone="warn">{error.message}</Notice>;
  const shown = typed === request ? data : undefined;
  return (
    <div role="status" aria-label="Preview" aria-busy={!shown} className="bg-accent rounded-md px-3 py-2">
      <p className="text-lg font-semibold tabular-nums">
        {shown ? counted(shown.count, KINDS[kind].unit) : "Counting…"}
      </p>
      {shown?.notes.map((note) => (
        <p key={note} className="text-muted-foreground text-xs">
          {note}
        </p>
      ))}
    </div>
  );
}
