import { updateRecord, type ResourceName, type RowOf, type UpdateOf } from "@/api/resources";
import { useCan } from "@/api/session";
import type { Resource } from "../resource";
import { toast } from "../ui/toasts";
import { valuesFrom } from "./editor";
import { Form, type FormOptions } from "./form";

interface RecordFormProps<Name extends ResourceName, Values> extends Pick<
  FormOptions<Values>,
  "rules" | "children"
> {
  resource: Resource<Name>;
  record: RowOf<Name>;
  /** Names the fields that the form edits. */
  blank: Values;
}

/** Edits a record as part of its own page. */
export function RecordForm<Name extends ResourceName, Values extends object>(
  props: RecordFormProps<Name, Values>,
) {
  const { resource, record, blank, ...form } = props;
  const readOnly = !useCan()(resource.write);

  async function save(_: Values, changed: Partial<Values>) {
    await updateRecord(resource.name, record.id, changed as UpdateOf<Name>);
    toast("Saved");
  }

  return <Form {...form} defaults={valuesFrom(blank, record)} readOnly={readOnly} onSubmit={save} />;
}
