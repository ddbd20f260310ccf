import { EVERYONE } from "@/features/audiences/criteria";
import { AudienceFields } from "@/features/audiences/fields";
import { Editor } from "@/kit/form/editor";
import { TextField } from "@/kit/form/fields";
import { required } from "@/kit/form/form";
import { NewButton } from "@/kit/new-button";
import { Page } from "@/kit/page";
import { oneOf } from "@/kit/pickers/choices";
import { deleteAction } from "@/kit/resource";
import { columnsFor } from "@/kit/table/columns";
import { ResourceTable } from "@/kit/table/resource-table";
import { ARCHIVE_ACTIONS, SEQUENCES, SWITCH_ACTIONS, type Sequence } from "./resource";

const exitsOf = ({ exit_on_click, exit_on_conversion }: Sequence) =>
  [exit_on_click && "a click", exit_on_conversion && "a conversion"].filter(Boolean).join(" or ");

const column = columnsFor<Sequence>();
const COLUMNS = [
  column.link("name", "Sequence", SEQUENCES.link),
  column.status(),
  column.count("step_count", "Steps"),
  column.custom(
    "exit_on_click",
    "Ends",
    (row) => (exitsOf(row) ? `At ${exitsOf(row)}` : "After its last step"),
    {
      sortable: false,
      exports: ["exit_on_click", "exit_on_conversion"],
    },
  ),
  column.time("updated_at", "Changed"),
  column.text("id", "ID", { hidden: true }),
];
const FILTERS = [{ id: "status", label: "Status", choices: oneOf("draft", "active", "paused", "archived") }];

export default function SequencesPage() {
  return (
    <Page title="Sequences" actions={<NewButton resource={SEQUENCES} />}>
      <ResourceTable
        resource={SEQUENCES}
        columns={COLUMNS}
        filters={FILTERS}
        rowActions={[
          {
            ...deleteAction(SEQUENCES, "Only a sequence that has never had a step can be deleted."),
            when: (sequence) => !sequence.step_count,
          },
        ]}
        bulkActions={[...SWITCH_ACTIONS, ...ARCHIVE_ACTIONS]}
        empty="A sequence welcomes each new subscriber within a minute, follows up over the next days, and wins back those who stop clicking."
      />
      <Editor
        resource={SEQUENCES}
        description="It starts as a draft. Add its steps, then switch it on."
        blank={{ name: "", filters: EVERYONE }}
        rules={{ name: required() }}
        afterCreating={SEQUENCES.link}
      >
        <TextField name="name" label="Name" />
        <AudienceFields />
      </Editor>
    </Page>
  );
}
