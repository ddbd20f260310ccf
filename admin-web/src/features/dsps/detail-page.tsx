import { FlaskConical } from "lucide-react";
import { useState } from "react";
import { useCan } from "@/api/session";
import { AuditTable } from "@/features/audit/audit-table";
import { ActionMenu } from "@/kit/actions/action-menu";
import { required } from "@/kit/form/form";
import { RecordForm } from "@/kit/form/record-form";
import { Page, Tabs, type Tab } from "@/kit/page";
import { RecordPage } from "@/kit/record-page";
import { forOne } from "@/kit/resource";
import { RangePicker } from "@/kit/time/range-picker";
import { StatusBadge } from "@/kit/ui/badge";
import { Button } from "@/kit/ui/button";
import { Card } from "@/kit/ui/card";
import { BLANK_DSP, DspFields } from "./fields";
import { OverviewTab } from "./overview-tab";
import { DSPS, type Dsp } from "./resource";
import { DSP_STATUS_ACTIONS } from "./table";
import { TrialDialog } from "./trial-dialog";

function SettingsTab({ dsp }: { dsp: Dsp }) {
  return (
    <RecordForm
      key={dsp.secret_set_at}
      resource={DSPS}
      record={dsp}
      blank={BLANK_DSP}
      rules={{ name: required() }}
    >
      <Card title="Settings" className="max-w-3xl">
        <DspFields hasSecret={!!dsp.secret_set_at} />
      </Card>
    </RecordForm>
  );
}

const TABS: Tab<{ dsp: Dsp }>[] = [
  { path: "", title: "Overview", view: OverviewTab },
  { path: "settings", title: "Settings", view: SettingsTab },
  {
    path: "history",
    title: "History",
    view: ({ dsp }) => <AuditTable of={dsp.id} />,
    permission: "audit:read",
  },
];

export default function DspPage() {
  const [trying, setTrying] = useState(false);
  const mayTry = useCan()(DSPS.write);
  return (
    <RecordPage resource={DSPS}>
      {(dsp, parent) => (
        <Page
          title={dsp.name}
          parent={parent}
          badge={<StatusBadge status={dsp.status} />}
          actions={
            <>
              <RangePicker />
              {mayTry && (
                <Button icon={FlaskConical} onClick={() => setTrying(true)}>
                  Test
                </Button>
              )}
              <ActionMenu label="DSP actions" actions={DSP_STATUS_ACTIONS.map(forOne)} subject={dsp} />
            </>
          }
        >
          <Tabs base={DSPS.link(dsp)} tabs={TABS} props={{ dsp }} />
          {trying && <TrialDialog dsp={dsp} close={() => setTrying(false)} />}
        </Page>
      )}
    </RecordPage>
  );
}
