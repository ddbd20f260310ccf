import { AuditTable } from "@/features/audit/audit-table";
import { BlocklistTab } from "@/features/blocklists/tab";
import { LtvTab } from "@/features/cohorts/source-tab";
import { NotesCard } from "@/features/notes/thread";
import { ActionMenu } from "@/kit/actions/action-menu";
import { Page, Tabs, type Tab } from "@/kit/page";
import { RecordPage } from "@/kit/record-page";
import { RangePicker } from "@/kit/time/range-picker";
import { StatusBadge } from "@/kit/ui/badge";
import { SOURCE_ACTIONS } from "./actions";
import { InstallTab } from "./install-tab";
import { OptInTab } from "./opt-in-tab";
import { OverviewTab } from "./overview-tab";
import { PromptTab } from "./prompt-tab";
import { SOURCES, type Source } from "./resource";
import { SettingsTab } from "./settings-tab";

const TABS: Tab<{ source: Source }>[] = [
  { path: "", title: "Overview", view: OverviewTab },
  { path: "opt-in", title: "Opt-in", view: OptInTab },
  { path: "ltv", title: "LTV", view: LtvTab, permission: "reports:read" },
  { path: "blocklist", title: "Blocklist", view: BlocklistTab },
  { path: "install", title: "Install", view: InstallTab },
  { path: "prompt", title: "Prompt", view: PromptTab },
  { path: "settings", title: "Settings", view: SettingsTab },
  { path: "notes", title: "Notes", view: ({ source }) => <NotesCard on="source" id={source.id} /> },
  {
    path: "history",
    title: "History",
    view: ({ source }) => <AuditTable of={source.id} />,
    permission: "audit:read",
  },
];

export default function SourcePage() {
  return (
    <RecordPage resource={SOURCES}>
      {(source, parent) => (
        <Page
          title={source.name}
          parent={parent}
          badge={<StatusBadge status={source.status} />}
          actions={
            <>
              <RangePicker />
              <ActionMenu label="Source actions" actions={SOURCE_ACTIONS} subject={source} />
            </>
          }
        >
          <Tabs base={SOURCES.link(source)} tabs={TABS} props={{ source }} />
        </Page>
      )}
    </RecordPage>
  );
}
