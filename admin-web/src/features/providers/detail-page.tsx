import { AuditTable } from "@/features/audit/audit-table";
import { NotesCard } from "@/features/notes/thread";
import { saveAsTemplate } from "@/features/templates/resource";
import { ActionMenu } from "@/kit/actions/action-menu";
import { required } from "@/kit/form/form";
import { RecordForm } from "@/kit/form/record-form";
import { Page, Tabs, type Tab } from "@/kit/page";
import { RecordPage } from "@/kit/record-page";
import { forOne } from "@/kit/resource";
import { Notice } from "@/kit/states";
import { StatusBadge } from "@/kit/ui/badge";
import { Card } from "@/kit/ui/card";
import { PROVIDER_STATUS_ACTIONS } from "./actions";
import { BLANK_PROVIDER, ProviderFields } from "./fields";
import { ProviderPreview } from "./preview";
import { PROVIDERS, type Provider } from "./resource";
import { SyncsTable } from "./syncs-table";

function SettingsTab({ provider }: { provider: Provider }) {
  return (
    <RecordForm
      // So that a secret that has been saved leaves the form.
      key={provider.secret_set_at}
      resource={PROVIDERS}
      record={provider}
      blank={BLANK_PROVIDER}
      rules={{ name: required() }}
    >
      <div className="grid grid-cols-1 items-start gap-3 lg:grid-cols-2">
        <Card title="Settings">
          <ProviderFields hasSecret={!!provider.secret_set_at} />
        </Card>
        <ProviderPreview configId={provider.id} />
      </div>
    </RecordForm>
  );
}

const TABS: Tab<{ provider: Provider }>[] = [
  { path: "", title: "Settings", view: SettingsTab },
  {
    path: "syncs",
    title: "Syncs",
    view: ({ provider }) => <SyncsTable scope={{ config_id: [provider.id] }} />,
  },
  { path: "notes", title: "Notes", view: ({ provider }) => <NotesCard on="provider" id={provider.id} /> },
  {
    path: "history",
    title: "History",
    view: ({ provider }) => <AuditTable of={provider.id} />,
    permission: "audit:read",
  },
];

export default function ProviderPage() {
  return (
    <RecordPage resource={PROVIDERS}>
      {(provider, parent) => (
        <Page
          title={provider.name}
          parent={parent}
          badge={<StatusBadge status={provider.status} />}
          actions={
            <ActionMenu
              label="Provider actions"
              actions={[saveAsTemplate("provider"), ...PROVIDER_STATUS_ACTIONS.map(forOne)]}
              subject={provider}
            />
          }
        >
          {provider.last_error && (
            <Notice tone="warn">The last sync did not succeed. {provider.last_error}</Notice>
          )}
          {!provider.campaign_count && (
            <Notice>
              No campaign uses it yet. Choose it on a campaign’s Supply tab, or as you create one.
            </Notice>
          )}
          <Tabs base={PROVIDERS.link(provider)} tabs={TABS} props={{ provider }} />
        </Page>
      )}
    </RecordPage>
  );
}
