import { lazy } from "react";
import { AudienceTab } from "@/features/audiences/tab";
import { AuditTable } from "@/features/audit/audit-table";
import { SCALE, ScaleDialog } from "@/features/caps/scale";
import { LimitsTab } from "@/features/caps/tab";
import { CreativesTable } from "@/features/creatives/table";
import { LaunchesTable } from "@/features/launches/table";
import { NotesCard } from "@/features/notes/thread";
import { PostbacksTab } from "@/features/postback-configs/campaign-tab";
import { RotationTab } from "@/features/rotation/tab";
import { ScheduleTab } from "@/features/schedules/tab";
import { SupplyTab } from "@/features/supply/tab";
import { saveAsTemplate } from "@/features/templates/resource";
import { ActionMenu } from "@/kit/actions/action-menu";
import { Page, Tabs, type Tab } from "@/kit/page";
import { RecordPage } from "@/kit/record-page";
import { forOne } from "@/kit/resource";
import { RangePicker } from "@/kit/time/range-picker";
import { StatusBadge } from "@/kit/ui/badge";
import { CAMPAIGN_STATUS_ACTIONS, CLONE } from "./actions";
import { LaunchButton } from "./launch-button";
import { CampaignNotices } from "./notices";
import { OverviewTab } from "./overview-tab";
import { CAMPAIGNS, type Campaign } from "./resource";
import { SettingsTab } from "./settings-tab";

const TABS: Tab<{ campaign: Campaign }>[] = [
  { path: "", title: "Overview", view: OverviewTab },
  { path: "audience", title: "Audience", view: AudienceTab },
  {
    path: "creatives",
    title: "Creatives",
    view: ({ campaign }) => <CreativesTable campaignId={campaign.id} />,
  },
  { path: "supply", title: "Supply", view: SupplyTab },
  { path: "rotation", title: "Rotation", view: RotationTab },
  { path: "limits", title: "Limits", view: LimitsTab },
  { path: "schedule", title: "Schedule", view: ScheduleTab },
  { path: "best-time", title: "Best time", view: lazy(() => import("@/features/best-time/tab")) },
  {
    path: "launches",
    title: "Launches",
    view: ({ campaign }) => (
      <LaunchesTable campaignId={campaign.id} routine={!!(campaign.sequence_id ?? campaign.best_time)} />
    ),
  },
  { path: "postbacks", title: "Postbacks", view: PostbacksTab },
  { path: "settings", title: "Settings", view: SettingsTab },
  { path: "notes", title: "Notes", view: ({ campaign }) => <NotesCard on="campaign" id={campaign.id} /> },
  {
    path: "history",
    title: "History",
    view: ({ campaign }) => <AuditTable of={campaign.id} />,
    permission: "audit:read",
  },
];

export default function WorkspacePage() {
  return (
    <RecordPage resource={CAMPAIGNS}>
      {(campaign, parent) => (
        <Page
          title={campaign.name}
          parent={parent}
          badge={<StatusBadge status={campaign.status} />}
          actions={
            <>
              <RangePicker />
              <LaunchButton campaign={campaign} />
              <ActionMenu
                label="Campaign actions"
                actions={[
                  CLONE,
                  SCALE,
                  saveAsTemplate("campaign"),
                  saveAsTemplate("caps", "Save limits as template"),
                  ...CAMPAIGN_STATUS_ACTIONS.map(forOne),
                ]}
                subject={campaign}
              />
            </>
          }
        >
          <CampaignNotices campaign={campaign} />
          <Tabs base={CAMPAIGNS.link(campaign)} tabs={TABS} props={{ campaign }} />
          <ScaleDialog campaign={campaign} />
        </Page>
      )}
    </RecordPage>
  );
}
