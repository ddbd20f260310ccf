import { AuditTable } from "@/features/audit/audit-table";
import { InboxTable } from "@/features/postbacks/table";
import { TestButton } from "@/features/postbacks/test-button";
import { saveAsTemplate } from "@/features/templates/resource";
import { ActionMenu } from "@/kit/actions/action-menu";
import { Page, Tabs, type Tab } from "@/kit/page";
import { RecordPage } from "@/kit/record-page";
import { forOne } from "@/kit/resource";
import { StatusBadge } from "@/kit/ui/badge";
import { SECRET_ACTIONS, STATUS_ACTIONS } from "./actions";
import { MappingTab } from "./mapping-tab";
import { CONFIGS, type Config } from "./resource";
import { SetupTab } from "./setup-tab";
import { StatementTab } from "./statement-tab";

const TABS: Tab<{ config: Config }>[] = [
  { path: "", title: "Setup", view: SetupTab },
  { path: "mapping", title: "Mapping", view: MappingTab },
  {
    path: "postbacks",
    title: "Postbacks",
    view: ({ config }) => <InboxTable scope={{ config_id: [config.id] }} />,
  },
  { path: "statement", title: "Statement check", view: StatementTab },
  {
    path: "history",
    title: "History",
    view: ({ config }) => <AuditTable of={config.id} />,
    permission: "audit:read",
  },
];

export default function ConfigPage() {
  return (
    <RecordPage resource={CONFIGS}>
      {(config, parent) => (
        <Page
          title={config.name}
          parent={parent}
          badge={<StatusBadge status={config.status} />}
          actions={
            <>
              <TestButton configId={config.id} />
              <ActionMenu
                label="Config actions"
                actions={[
                  saveAsTemplate("postback_mapping"),
                  ...STATUS_ACTIONS.map(forOne),
                  ...SECRET_ACTIONS,
                ]}
                subject={config}
              />
            </>
          }
        >
          <Tabs base={CONFIGS.link(config)} tabs={TABS} props={{ config }} />
        </Page>
      )}
    </RecordPage>
  );
}
