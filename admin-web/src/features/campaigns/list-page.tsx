import { Pencil } from "lucide-react";
import { EVERYONE } from "@/features/audiences/criteria";
import { AudienceFields } from "@/features/audiences/fields";
import { LiveSize } from "@/features/audiences/size";
import { PUBLISHERS } from "@/features/publishers/resource";
import { DELIVERY_METRIC_IDS } from "@/features/reports/metrics";
import { PerformanceTable } from "@/features/reports/performance-table";
import { BLANK_SUPPLY, ProviderChoice, TYPE_FILTER, TypeFields } from "@/features/supply/campaign-fields";
import { TemplatePicker } from "@/features/templates/picker";
import { saveAsTemplate } from "@/features/templates/resource";
import { Editor } from "@/kit/form/editor";
import { TextField } from "@/kit/form/fields";
import { required } from "@/kit/form/form";
import { humanize } from "@/kit/format";
import { NewButton } from "@/kit/new-button";
import { Page } from "@/kit/page";
import { oneOf, recordsOf } from "@/kit/pickers/choices";
import { deleteAction } from "@/kit/resource";
import { columnsFor } from "@/kit/table/columns";
import { RangePicker } from "@/kit/time/range-picker";
import { CAMPAIGN_STATUS_ACTIONS, CLONE } from "./actions";
import { CAMPAIGNS, type Campaign } from "./resource";

function countriesOf({ filters }: Campaign) {
  const excluded = filters.exclude.countries?.join(", ");
  return (filters.countries.join(", ") || "All") + (excluded ? ` but ${excluded}` : "");
}

const column = columnsFor<Campaign>();
const COLUMNS = [
  column.link("name", "Campaign", CAMPAIGNS.link),
  column.status(),
  column.custom("filters", "Countries", countriesOf, {
    sortable: false,
  }),
  column.link("creative_count", "Creatives", (campaign) => `${CAMPAIGNS.link(campaign)}/creatives`, {
    numeric: true,
  }),
  column.custom("type", "Type", ({ type }) => humanize(type), { hidden: true }),
  column.text("publisher_name", "Publisher", { hidden: true }),
  column.text("description", "Description", { hidden: true }),
  column.time("created_at", "Created", { hidden: true }),
  column.text("id", "ID", { hidden: true }),
];

const FILTERS = [
  { id: "status", label: "Status", choices: oneOf("draft", "active", "paused", "completed", "archived") },
  TYPE_FILTER,
  { id: "publisher_id", label: "Publisher", choices: recordsOf(PUBLISHERS) },
];

export default function CampaignsPage() {
  return (
    <Page
      title="Campaigns"
      actions={
        <>
          <RangePicker />
          <NewButton resource={CAMPAIGNS} />
        </>
      }
    >
      <PerformanceTable
        resource={CAMPAIGNS}
        columns={COLUMNS}
        metrics={["sent", "clicks", "ctr", "conversions", "revenue", "cost", "profit", "roi"]}
        offered={DELIVERY_METRIC_IDS}
        filters={FILTERS}
        rowActions={[
          {
            label: "Edit",
            icon: Pencil,
            permission: CAMPAIGNS.write,
            run: (campaign, go) => go(`${CAMPAIGNS.link(campaign)}/settings`),
          },
          CLONE,
          saveAsTemplate("campaign"),
          {
            ...deleteAction(CAMPAIGNS, "Only a campaign with no creatives or launches can be deleted."),
            when: (campaign) => !campaign.creative_count,
          },
        ]}
        bulkActions={CAMPAIGN_STATUS_ACTIONS}
        empty="A campaign is an audience and the creatives that it is shown. Create one, add a creative, then launch it."
      />
      <Editor
        resource={CAMPAIGNS}
        blank={{ name: "", filters: EVERYONE, ...BLANK_SUPPLY }}
        rules={{ name: required() }}
        afterCreating={CAMPAIGNS.link}
      >
        <TemplatePicker kind="campaign" />
        <TextField name="name" label="Name" />
        <TemplatePicker kind="caps" label="Limits from a template" />
        <TypeFields />
        <ProviderChoice />
        <LiveSize />
        <AudienceFields />
      </Editor>
    </Page>
  );
}
