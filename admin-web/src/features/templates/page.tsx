import { Plus } from "lucide-react";
import type { Action } from "@/kit/actions/action";
import { NewButton } from "@/kit/new-button";
import { Page } from "@/kit/page";
import { deleteAction, editAction, editLink } from "@/kit/resource";
import { columnsFor } from "@/kit/table/columns";
import { ResourceTable } from "@/kit/table/resource-table";
import { TemplateEditor } from "./editor";
import { KINDS } from "./kinds";
import { TEMPLATES, type Template } from "./resource";

const column = columnsFor<Template>();
const COLUMNS = [
  column.link("name", "Template", (template) => editLink(template.id)),
  column.custom("kind", "Kind", (template) => KINDS[template.kind].label),
  column.text("description", "Description"),
  column.time("updated_at", "Changed"),
  column.text("id", "ID", { hidden: true }),
];
const FILTERS = [
  {
    id: "kind",
    label: "Kind",
    choices: { options: Object.entries(KINDS).map(([value, { label }]) => ({ value, label })) },
  },
];

const USE: Action<Template> = {
  label: "Use",
  icon: Plus,
  permission: TEMPLATES.write,
  run: ({ id, kind }, navigate) => navigate(`${KINDS[kind].screen}?edit=new&template=${id}`),
};

export default function TemplatesPage() {
  return (
    <Page title="Templates" actions={<NewButton resource={TEMPLATES} />}>
      <ResourceTable
        resource={TEMPLATES}
        columns={COLUMNS}
        filters={FILTERS}
        sort="kind"
        quickActions={[USE]}
        rowActions={[editAction(TEMPLATES), deleteAction(TEMPLATES, "What was made from it stays as it is.")]}
        empty="A template fills in a create form for you. Save one from the menu of a source, campaign or rule."
      />
      <TemplateEditor />
    </Page>
  );
}
