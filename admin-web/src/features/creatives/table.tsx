import { ChartLine, Copy } from "lucide-react";
import { createRecord } from "@/api/resources";
import { CAMPAIGNS } from "@/features/campaigns/resource";
import { showNotes } from "@/features/notes/resource";
import { DELIVERY_METRIC_IDS } from "@/features/reports/metrics";
import { PerformanceTable } from "@/features/reports/performance-table";
import type { Action } from "@/kit/actions/action";
import { valuesFrom } from "@/kit/form/editor";
import { NewButton } from "@/kit/new-button";
import { oneOf, recordsOf } from "@/kit/pickers/choices";
import { ACTIVATE, archive, deleteAction, editAction, editLink, PAUSE, statusActions } from "@/kit/resource";
import { columnsFor } from "@/kit/table/columns";
import { Badge } from "@/kit/ui/badge";
import { TextLink } from "@/kit/ui/button";
import { BLANK_CREATIVE, CreativeEditor } from "./editor";
import { ImportButton } from "./import-dialog";
import { State } from "./notices";
import { Picture } from "./picture";
import { CREATIVES, figuresLink, type Creative } from "./resource";

const column = columnsFor<Creative>();
const COLUMNS = [
  column.custom("title", "Creative", (creative) => (
    <TextLink
      to={editLink(creative.id)}
      title={`${creative.title}\n${creative.body}`}
      className="flex items-center gap-2"
    >
      <Picture url={creative.icon_url} className="size-6 rounded" />
      <span className="truncate">{creative.title}</span>
      {creative.source_type === "provider_api" && <Badge tone="info">Synced</Badge>}
    </TextLink>
  )),
  column.custom("status", "Status", (creative) => <State creative={creative} />),
  column.link("campaign_name", "Campaign", (creative) => `/campaigns/${creative.campaign_id}`),
  column.count("weight", "Weight"),
  column.custom("source_type", "Origin", (creative) => creative.provider_name ?? "Manual", { hidden: true }),
  column.count("priority", "Boost", { hidden: true }),
  column.text("external_id", "External ID", { hidden: true }),
  column.time("last_synced_at", "Synced", { hidden: true }),
  column.text("name", "Name", { hidden: true }),
  column.text("body", "Body", { hidden: true }),
  column.text("target_url", "Target URL", { hidden: true }),
  column.time("valid_to", "Valid until", { hidden: true }),
  column.time("created_at", "Created", { hidden: true }),
  column.text("id", "ID", { hidden: true }),
];

const FILTERS = [
  {
    id: "state",
    label: "Status",
    choices: oneOf("active", "paused", "archived", "blocked", "invalid", "inactive", "retired"),
  },
  {
    id: "source_type",
    label: "Origin",
    choices: {
      options: [
        { value: "manual", label: "Manual" },
        { value: "provider_api", label: "Synced" },
      ],
    },
  },
];
const CAMPAIGN_FILTER = { id: "campaign_id", label: "Campaign", choices: recordsOf(CAMPAIGNS) };

const DUPLICATE: Action<Creative> = {
  label: "Duplicate",
  icon: Copy,
  permission: CREATIVES.write,
  done: "Duplicated. The copy is paused until you activate it.",
  async run(creative, navigate) {
    const copy = await createRecord("creatives", {
      ...valuesFrom(BLANK_CREATIVE, creative),
      status: "paused",
    });
    await navigate(editLink(copy.id));
  },
};

const ROW_ACTIONS: Action<Creative>[] = [
  editAction(CREATIVES),
  { label: "Figures", icon: ChartLine, run: (creative, navigate) => navigate(figuresLink(creative.id)) },
  showNotes("creative"),
  DUPLICATE,
  deleteAction(CREATIVES, "A creative can be deleted only until its campaign is first launched."),
];
export const STATUS_ACTIONS = statusActions(CREATIVES, [
  ACTIVATE,
  PAUSE,
  archive("An archived creative is no longer sent. Its reports are kept, and you can activate it again."),
]);

/** Every creative, or one campaign's. */
export function CreativesTable({ campaignId }: { campaignId?: string }) {
  return (
    <>
      <PerformanceTable
        resource={CREATIVES}
        columns={COLUMNS.filter(({ id }) => !campaignId || id !== "campaign_name")}
        filters={campaignId ? FILTERS : [...FILTERS, CAMPAIGN_FILTER]}
        scope={campaignId ? { campaign_id: [campaignId] } : undefined}
        tools={
          campaignId && (
            <>
              <ImportButton campaignId={campaignId} size="small" />
              <NewButton resource={CREATIVES} size="small" />
            </>
          )
        }
        metrics={["sent", "impressions", "clicks", "ctr", "conversions", "revenue"]}
        offered={DELIVERY_METRIC_IDS}
        rowActions={ROW_ACTIONS}
        bulkActions={STATUS_ACTIONS}
        empty="A creative is the notification that subscribers see. A campaign needs an active one to launch."
      />
      <CreativeEditor campaignId={campaignId} />
    </>
  );
}
