import { saveAsTemplate } from "@/features/templates/resource";
import { DASH } from "@/kit/format";
import { NewButton } from "@/kit/new-button";
import { Page } from "@/kit/page";
import { oneOf } from "@/kit/pickers/choices";
import { editAction } from "@/kit/resource";
import { columnsFor } from "@/kit/table/columns";
import { ResourceTable } from "@/kit/table/resource-table";
import { Badge } from "@/kit/ui/badge";
import { CHECK_NOW, DELETE_RULE, STATUS_ACTIONS } from "./actions";
import { RuleEditor } from "./editor";
import { RULES, useMeasures, type Rule } from "./resource";
import { describeAction, describeConditions, LEVELS } from "./words";

function Conditions({ rule }: { rule: Rule }) {
  const text = describeConditions(rule, useMeasures());
  return <span title={text}>{text}</span>;
}

const column = columnsFor<Rule>();
const COLUMNS = [
  column.link("name", "Rule", RULES.link),
  column.status(),
  column.custom("level", "Judges", (rule) => LEVELS[rule.level], { hidden: true }),
  column.custom("conditions", "When", (rule) => <Conditions rule={rule} />, { sortable: false }),
  column.custom("action", "Then", describeAction, { sortable: false }),
  column.custom("problem", "Data", ({ problem, checked_at }) =>
    problem ? (
      <span title={problem}>
        <Badge tone="warn">Held up</Badge>
      </span>
    ) : checked_at ? (
      "Complete"
    ) : (
      DASH
    ),
  ),
  column.link("firing_count", "Firings", (rule) => `${RULES.link(rule)}/firings`, { numeric: true }),
  column.time("last_fired_at", "Last fired"),
  column.time("checked_at", "Checked", { hidden: true }),
  column.text("id", "ID", { hidden: true }),
];

const FILTERS = [
  { id: "status", label: "Status", choices: oneOf("active", "dry_run", "paused") },
  { id: "level", label: "Judges", choices: oneOf(...Object.keys(LEVELS)) },
];

export default function RulesPage() {
  return (
    <Page title="Rules" actions={<NewButton resource={RULES} />}>
      <ResourceTable
        resource={RULES}
        columns={COLUMNS}
        filters={FILTERS}
        rowActions={[editAction(RULES), CHECK_NOW, saveAsTemplate("rule"), DELETE_RULE]}
        bulkActions={STATUS_ACTIONS}
        refreshSeconds={15}
        empty="A rule pauses what loses, scales what wins, or tells you that something broke. Start one from a template."
      />
      <RuleEditor />
    </Page>
  );
}
