import { NewButton } from "@/kit/new-button";
import { Page, Tabs, type Tab } from "@/kit/page";
import { LogTable } from "./log-table";
import { OUTGOING_RULES } from "./resource";
import { RuleEditor } from "./rule-editor";
import { RulesTable } from "./rules-table";

const TABS: Tab<object>[] = [
  { path: "", title: "Rules", view: RulesTable },
  { path: "log", title: "Log", view: () => <LogTable />, permission: "subscribers:read" },
  { path: "dead", title: "Dead letters", view: () => <LogTable dead />, permission: "subscribers:read" },
];

export default function OutgoingPage() {
  return (
    <Page title="Outgoing postbacks" actions={<NewButton resource={OUTGOING_RULES} />}>
      <Tabs base="/outgoing" tabs={TABS} props={{}} />
      <RuleEditor />
    </Page>
  );
}
