import { STATUS_FILTER } from "@/features/supply/partner-fields";
import { TemplatePicker } from "@/features/templates/picker";
import { saveAsTemplate } from "@/features/templates/resource";
import { Editor } from "@/kit/form/editor";
import { required } from "@/kit/form/form";
import { DASH, formatDuration } from "@/kit/format";
import { NewButton } from "@/kit/new-button";
import { Page } from "@/kit/page";
import { deleteAction } from "@/kit/resource";
import { columnsFor } from "@/kit/table/columns";
import { ResourceTable } from "@/kit/table/resource-table";
import { TextLink } from "@/kit/ui/button";
import { PROVIDER_STATUS_ACTIONS } from "./actions";
import { BLANK_PROVIDER, ProviderFields } from "./fields";
import { ProviderPreview } from "./preview";
import { PROVIDER_TYPES, PROVIDERS, type Provider } from "./resource";

const column = columnsFor<Provider>();
const COLUMNS = [
  column.link("name", "Provider", PROVIDERS.link),
  column.status(),
  column.custom("provider_type", "Type", (provider) => PROVIDER_TYPES[provider.provider_type]),
  column.text("host", "Host", { hidden: true }),
  column.count("campaign_count", "Campaigns"),
  column.count("creative_count", "Creatives"),
  column.custom("default_sync_interval", "Every", (provider) =>
    formatDuration(provider.default_sync_interval),
  ),
  column.time("last_success_at", "Last success"),
  column.custom("last_error", "Error", (provider) =>
    provider.last_error ? (
      <TextLink to={`${PROVIDERS.link(provider)}/syncs`} title={provider.last_error} className="text-bad">
        {provider.last_error}
      </TextLink>
    ) : (
      DASH
    ),
  ),
  column.text("id", "ID", { hidden: true }),
];

export default function ProvidersPage() {
  return (
    <Page title="Providers" actions={<NewButton resource={PROVIDERS} />}>
      <ResourceTable
        resource={PROVIDERS}
        columns={COLUMNS}
        filters={[STATUS_FILTER]}
        rowActions={[
          saveAsTemplate("provider"),
          deleteAction(PROVIDERS, "Only a provider with no campaigns or creatives can be deleted."),
        ]}
        bulkActions={PROVIDER_STATUS_ACTIONS}
        refreshSeconds={15}
        empty="A provider is an API or a feed that fills campaigns with creatives, and keeps them up to date."
      />
      <Editor
        resource={PROVIDERS}
        placement="wide"
        blank={BLANK_PROVIDER}
        rules={{ name: required() }}
        afterCreating={PROVIDERS.link}
      >
        <TemplatePicker kind="provider" />
        <div className="grid grid-cols-1 items-start gap-5 lg:grid-cols-2">
          <ProviderFields hasSecret={false} />
          <ProviderPreview />
        </div>
      </Editor>
    </Page>
  );
}
