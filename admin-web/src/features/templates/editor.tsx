import { useQuery } from "@tanstack/react-query";
import { ApiError } from "@/api/errors";
import { createRecord, readQuery, recordQuery, updateRecord } from "@/api/resources";
import { useCan } from "@/api/session";
import { FieldRow } from "@/kit/form/field";
import { TextField } from "@/kit/form/fields";
import { FormDialog, required } from "@/kit/form/form";
import { Failure } from "@/kit/states";
import { Dialog, DialogBody } from "@/kit/ui/dialog";
import { toast } from "@/kit/ui/toasts";
import { useUrlState } from "@/kit/url-state";
import { KINDS, type Values } from "./kinds";
import { filledWith, TEMPLATES, type Template, type TemplateKind } from "./resource";

export function TemplateEditor() {
  const [params, change] = useUrlState();
  const id = params.get("edit");
  const creating = id === "new";
  const stored = useQuery({
    ...recordQuery(TEMPLATES.name, id ?? ""),
    enabled: !!id && !creating,
    staleTime: 0,
  });
  const defaults = useQuery({
    ...readQuery<Record<string, Values>>("template-defaults"),
    staleTime: Infinity,
  });
  const close = () => change({ edit: undefined, of: undefined });
  const kind = creating ? params.get("of") : stored.isFetchedAfterMount && stored.data?.kind;
  const failed = [stored, defaults].find((query) => query.error && !query.data);

  if (!id) return null;
  if (failed) {
    return (
      <Dialog title="Edit template" onClose={close}>
        <Failure error={failed.error} retry={failed.refetch} />
      </Dialog>
    );
  }
  if (creating && !kind) return <KindChooser onChoose={(of) => change({ of })} onClose={close} />;
  const usual = kind && defaults.data?.[kind];
  return (
    usual && (
      <TemplateForm
        key={id}
        kind={kind as TemplateKind}
        template={stored.data}
        usual={usual}
        onClose={close}
      />
    )
  );
}

function KindChooser({ onChoose, onClose }: { onChoose: (kind: string) => void; onClose: () => void }) {
  return (
    <Dialog
      title="New template"
      description="You can also save one from the menu of a record."
      onClose={onClose}
    >
      <DialogBody className="grid gap-2 space-y-0 pt-1 sm:grid-cols-2">
        {Object.entries(KINDS).map(([kind, { label, holds }]) => (
          <button
            key={kind}
            type="button"
            className="hover:bg-muted rounded-md border p-3 text-left"
            onClick={() => onChoose(kind)}
          >
            <span className="block font-medium">{label}</span>
            <span className="text-muted-foreground text-xs">{holds}</span>
          </button>
        ))}
      </DialogBody>
    </Dialog>
  );
}

interface TemplateFormProps {
  kind: TemplateKind;
  template?: Template;
  /** What a record gets for the fields that the template leaves out. */
  usual: Values;
  onClose: () => void;
}

function TemplateForm({ kind, template, usual, onClose }: TemplateFormProps) {
  const { label, Fields, blank = {}, toForm, fromForm } = KINDS[kind];
  const held = template?.values ?? blank;
  const shown = { ...usual, ...blank, ...filledWith({ ...usual, ...blank }, held) };
  const words = { name: template?.name ?? "", about: template?.description ?? "" };

  async function save({ name, about, ...form }: typeof words & Values, changed: Values) {
    const entered = { ...shown, ...(fromForm?.(form) ?? form) };
    // A field that was never touched stays out, so that it goes on following the default.
    const values = Object.entries(entered).filter(
      ([field, value]) => (field in held || field in changed) && (value !== null || field in usual),
    );
    const body = { name, description: about, values: Object.fromEntries(values) };
    const saving = template
      ? updateRecord(TEMPLATES.name, template.id, body)
      : createRecord(TEMPLATES.name, { ...body, kind });
    await saving.catch(atOwnFields);
    toast("Saved");
    onClose();
  }

  return (
    <FormDialog
      title={template?.name ?? "New template"}
      description={label}
      placement="wide"
      defaults={{ ...(toForm?.(shown) ?? shown), ...words }}
      rules={{ name: required() }}
      readOnly={!useCan()(TEMPLATES.write)}
      submitLabel={template ? "Save" : "Create template"}
      onSubmit={save}
      onClose={onClose}
    >
      <FieldRow>
        <TextField name="name" label="Template name" />
        <TextField name="about" label="Description" />
      </FieldRow>
      <Fields />
    </FormDialog>
  );
}

/** The API names a field `values.caps.daily` that the form has as `caps.daily`. */
function atOwnFields(error: unknown): never {
  if (error instanceof ApiError) {
    for (const problem of error.problem.fields) problem.field = problem.field.replace(/^values\./, "");
  }
  throw error;
}
