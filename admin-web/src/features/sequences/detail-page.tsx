import { AudienceFields } from "@/features/audiences/fields";
import { AuditTable } from "@/features/audit/audit-table";
import { QuietHoursField } from "@/features/caps/fields";
import { ActionButtons } from "@/kit/actions/action-buttons";
import { ActionMenu } from "@/kit/actions/action-menu";
import { CheckboxField, TextField } from "@/kit/form/fields";
import { required } from "@/kit/form/form";
import { RecordForm } from "@/kit/form/record-form";
import { Page, Tabs, type Tab } from "@/kit/page";
import { RecordPage } from "@/kit/record-page";
import { forOne } from "@/kit/resource";
import { RangePicker } from "@/kit/time/range-picker";
import { StatusBadge } from "@/kit/ui/badge";
import { Card } from "@/kit/ui/card";
import { ARCHIVE_ACTIONS, SEQUENCES, SWITCH_ACTIONS, type Sequence } from "./resource";
import { Timeline } from "./timeline";

const EDITED = { name: "", filters: {}, exit_on_click: false, exit_on_conversion: false, quiet_hours: null };

const TABS: Tab<{ sequence: Sequence }>[] = [
  { path: "", title: "Steps", view: Timeline },
  { path: "settings", title: "Settings", view: Settings },
  {
    path: "history",
    title: "History",
    view: ({ sequence }) => <AuditTable of={sequence.id} />,
    permission: "audit:read",
  },
];

export default function SequencePage() {
  return (
    <RecordPage resource={SEQUENCES}>
      {(sequence, parent) => (
        <Page
          title={sequence.name}
          parent={parent}
          badge={<StatusBadge status={sequence.status} />}
          actions={
            <>
              <RangePicker />
              <ActionButtons actions={SWITCH_ACTIONS.map(forOne)} subject={sequence} />
              <ActionMenu label="Sequence actions" actions={ARCHIVE_ACTIONS.map(forOne)} subject={sequence} />
            </>
          }
        >
          <Tabs base={SEQUENCES.link(sequence)} tabs={TABS} props={{ sequence }} />
        </Page>
      )}
    </RecordPage>
  );
}

function Settings({ sequence }: { sequence: Sequence }) {
  return (
    <RecordForm resource={SEQUENCES} record={sequence} blank={EDITED} rules={{ name: required() }}>
      <div className="grid grid-cols-1 items-start gap-3 lg:grid-cols-2">
        <Card title="General">
          <TextField name="name" label="Name" />
          <CheckboxField name="exit_on_click" label="End it for those who click one of its pushes" />
          <CheckboxField name="exit_on_conversion" label="End it for those who convert from one" />
          <QuietHoursField
            name="quiet_hours"
            label="Quiet hours"
            hint="A step that falls in them is sent when they end. Saving a change sets them on every step."
          />
        </Card>
        <Card title="Audience">
          <AudienceFields />
        </Card>
      </div>
    </RecordForm>
  );
}
