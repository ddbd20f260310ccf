import { Trash2 } from "lucide-react";
import { useWatch } from "react-hook-form";
import { call, type Schemas } from "@/api/client";
import { deleteRecord, useList, type RowOf } from "@/api/resources";
import { useCan } from "@/api/session";
import { CAMPAIGNS } from "@/features/campaigns/resource";
import { SOURCES } from "@/features/sources/resource";
import type { Action } from "@/kit/actions/action";
import { SelectField, TextField } from "@/kit/form/fields";
import { FormDialog, required } from "@/kit/form/form";
import { PickerField } from "@/kit/form/list-fields";
import { counted } from "@/kit/format";
import { NewButton } from "@/kit/new-button";
import { Page, Tabs, type Tab } from "@/kit/page";
import { recordsOf, type Choices } from "@/kit/pickers/choices";
import { defineResource, type Resource } from "@/kit/resource";
import { Notice } from "@/kit/states";
import { columnsFor } from "@/kit/table/columns";
import { ResourceTable } from "@/kit/table/resource-table";
import { TextLink } from "@/kit/ui/button";
import { toast } from "@/kit/ui/toasts";
import { useUrlState } from "@/kit/url-state";

type Name = "compliance-rules" | "suppressions";
type Entry = RowOf<Name> & { campaign_name?: string | null; source_name?: string | null };

interface List {
  resource: Resource<Name>;
  kinds: Record<string, [label: string, hint: string]>;
  /** What an entry can be narrowed to, and the kinds for which it can. */
  scope: { noun: "campaign" | "source"; label: string; choices: Choices; kinds: string[] };
  add: string;
  empty: string;
  onRemoving: string;
}

const resourceOf = (name: Name, noun: string, read: Resource["read"]) =>
  defineResource<Name>({
    name,
    noun,
    read,
    write: "campaigns:write",
    label: (row) => row.value,
    link: () => "/compliance",
  });

const RULES: List = {
  resource: resourceOf("compliance-rules", "rule", "campaigns:read"),
  kinds: {
    word: ["Word or phrase", "They match as whole words, whatever the case, accents or punctuation."],
    domain: ["Domain", "Each covers its subdomains, in target, button and image URLs."],
  },
  scope: { noun: "campaign", label: "Campaign", choices: recordsOf(CAMPAIGNS), kinds: ["word", "domain"] },
  add: "Add rules",
  empty: "Ban words and domains. A creative or a bid that uses one is not shown.",
  onRemoving: "Creatives that nothing else blocks are shown again.",
};

const SUPPRESSIONS: List = {
  resource: resourceOf("suppressions", "suppression", "subscribers:read"),
  kinds: {
    subid: ["Subid", "Spelled exactly as in reports."],
    subscriber: ["Subscriber", "Their IDs, as on each subscriber’s page."],
    ip_range: ["IP range", "Such as 192.0.2.7 or 192.0.2.0/24. Clicks from there do not count either."],
  },
  scope: { noun: "source", label: "Source", choices: recordsOf(SOURCES), kinds: ["subid"] },
  add: "Add suppressions",
  empty: "List subscribers, subids and IP ranges that no campaign may reach.",
  onRemoving: "Campaigns can reach those subscribers again.",
};

const kindsOf = ({ kinds }: List) => Object.entries(kinds).map(([value, [label]]) => ({ value, label }));

function ListTable({ list }: { list: List }) {
  const { resource, scope } = list;
  const column = columnsFor<Entry>();
  const remove: Action<Entry[]> = {
    label: "Remove",
    icon: Trash2,
    permission: resource.write,
    destructive: true,
    confirm: (rows) => ({
      title: `Remove ${counted(rows.length, resource.noun)}?`,
      consequence: list.onRemoving,
      button: "Remove",
    }),
    async run(rows) {
      for (const { id } of rows) await deleteRecord(resource.name, id);
    },
    done: "Removed",
  };
  return (
    <>
      <ResourceTable
        resource={resource}
        columns={[
          column.text("value", "Value"),
          column.custom("kind", "Kind", (row) => list.kinds[row.kind]?.[0]),
          column.custom(`${scope.noun}_name`, scope.label, (row) => row[`${scope.noun}_name`] ?? "All"),
          column.text("note", "Note"),
          column.time("created_at", "Added"),
        ]}
        filters={[
          { id: "kind", label: "Kind", choices: { options: kindsOf(list) } },
          { id: `${scope.noun}_id`, label: scope.label, choices: scope.choices },
        ]}
        tools={<NewButton resource={resource} label={list.add} size="small" />}
        bulkActions={[remove]}
        empty={list.empty}
      />
      <AddDialog list={list} />
    </>
  );
}

function AddDialog({ list }: { list: List }) {
  const [params, change] = useUrlState();
  const allowed = useCan()(list.resource.write);
  if (params.get("edit") !== "new" || !allowed) return null;
  const close = () => change({ edit: undefined });
  const blank = { kind: Object.keys(list.kinds)[0]!, values: "", scope: null as string | null, note: "" };

  async function add({ values, scope, ...rest }: typeof blank) {
    const narrowed = list.scope.kinds.includes(rest.kind) && { [`${list.scope.noun}_id`]: scope };
    const body = { ...rest, ...narrowed, values: values.split(/[\r\n\t]+/) };
    const { added, already_listed } = await call<Schemas["Added"]>("POST", `${list.resource.name}/bulk`, {
      body,
    });
    toast(
      `Added ${counted(added, list.resource.noun)}${already_listed ? `; ${already_listed} listed already` : ""}`,
    );
    close();
  }

  return (
    <FormDialog
      title={list.add}
      defaults={blank}
      rules={{ values: required() }}
      submitLabel="Add"
      onSubmit={add}
      onClose={close}
    >
      <SelectField name="kind" label="Kind" options={kindsOf(list)} />
      <ValueFields list={list} />
      <TextField name="note" label="Note" />
    </FormDialog>
  );
}

function ValueFields({ list: { kinds, scope } }: { list: List }) {
  const kind = useWatch({ name: "kind" }) as string;
  return (
    <>
      <TextField name="values" label="One on each line" multiline hint={kinds[kind]?.[1]} />
      {scope.kinds.includes(kind) && (
        <PickerField
          name="scope"
          label={scope.label}
          choices={scope.choices}
          empty={null}
          placeholder={`Every ${scope.noun}`}
        />
      )}
    </>
  );
}

function RulesTab() {
  const blocked = useList("creatives", { state: ["blocked"], limit: 1 }).data?.total;
  return (
    <>
      {!!blocked && (
        <Notice tone="warn">
          These rules block{" "}
          <TextLink to="/creatives?state=blocked" className="underline">
            {counted(blocked, "creative")}
          </TextLink>
          .
        </Notice>
      )}
      <ListTable list={RULES} />
    </>
  );
}

const TABS: Tab<object>[] = [
  { path: "", title: "Banned words and domains", view: RulesTab },
  {
    path: "suppressions",
    title: "Suppression lists",
    view: () => <ListTable list={SUPPRESSIONS} />,
    permission: "subscribers:read",
  },
];

export default function CompliancePage() {
  return (
    <Page title="Compliance">
      <Tabs base="/compliance" tabs={TABS} props={{}} />
    </Page>
  );
}
