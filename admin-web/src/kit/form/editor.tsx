/** Creating and editing a record in a side panel, which `?edit=new` or `?edit=<id>` opens. */
import { useQuery } from "@tanstack/react-query";
import { useNavigate } from "react-router";
import { createRecord, recordQuery, updateRecord } from "@/api/resources";
import type { CreateOf, ResourceName, RowOf, UpdateOf } from "@/api/resources";
import { useCan } from "@/api/session";
import type { Resource } from "../resource";
import { Failure } from "../states";
import { Dialog, type DialogProps } from "../ui/dialog";
import { toast } from "../ui/toasts";
import { useUrlState } from "../url-state";
import { FormDialog, type FormOptions } from "./form";

type Values<Name extends ResourceName> = Partial<CreateOf<Name>> & object;

interface EditorProps<Name extends ResourceName>
  extends
    Pick<FormOptions<Values<Name>>, "rules" | "children">,
    Pick<DialogProps, "placement" | "description"> {
  resource: Resource<Name>;
  /** The fields that the form edits, with the values of a new record. */
  blank: Values<Name>;
  /** Adds the changes that follow from the user's own. */
  complete?: (changed: Partial<Values<Name>>, record: RowOf<Name>) => object;
  /** Where to go next. Default: back to the screen beneath. */
  afterCreating?: (record: RowOf<Name>) => string;
}

/** The record's values for the fields that `blank` has. */
export const valuesFrom = <Blank extends object>(blank: Blank, record: object) =>
  Object.fromEntries(
    Object.keys(blank).map((name) => [name, record[name as keyof object]]),
  ) as unknown as Blank;

export function Editor<Name extends ResourceName>(props: EditorProps<Name>) {
  const [params, change] = useUrlState();
  const id = params.get("edit");
  return id && <OpenEditor key={id} {...props} id={id} close={() => change({ edit: undefined })} />;
}

function OpenEditor<Name extends ResourceName>(props: EditorProps<Name> & { id: string; close: () => void }) {
  const { resource, blank, complete, afterCreating, id, close, ...form } = props;
  const navigate = useNavigate();
  const readOnly = !useCan()(resource.write);
  const creating = id === "new";
  const stored = useQuery({
    ...recordQuery(resource.name, id),
    enabled: !creating,
    refetchOnMount: "always",
  });
  const record = stored.data;

  async function save(values: Values<Name>, changed: Partial<Values<Name>>) {
    if (creating) {
      const created = await createRecord(resource.name, values as CreateOf<Name>);
      toast(`Created “${resource.label(created)}”`);
      if (afterCreating) return navigate(afterCreating(created), { replace: true });
    } else if (Object.keys(changed).length) {
      await updateRecord(
        resource.name,
        id,
        ((record && complete?.(changed, record)) ?? changed) as UpdateOf<Name>,
      );
      toast("Saved");
    }
    close();
  }

  if (stored.error && !record) {
    return (
      <Dialog title={`Edit ${resource.noun}`} onClose={close}>
        <Failure error={stored.error} retry={stored.refetch} />
      </Dialog>
    );
  }
  if (creating ? readOnly : !stored.isFetchedAfterMount) return null;
  return (
    <FormDialog
      {...form}
      title={record ? resource.label(record) : `New ${resource.noun}`}
      defaults={record ? valuesFrom(blank, record) : blank}
      submitLabel={creating ? `Create ${resource.noun}` : "Save"}
      readOnly={readOnly}
      onSubmit={save}
      onClose={close}
    />
  );
}
