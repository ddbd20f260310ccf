import { CAMPAIGNS, type Campaign } from "@/features/campaigns/resource";
import { DspsTable } from "@/features/dsps/table";
import { SYNC_NOW } from "@/features/providers/actions";
import { SyncsTable } from "@/features/providers/syncs-table";
import { ActionButtons } from "@/kit/actions/action-buttons";
import { RecordForm } from "@/kit/form/record-form";
import { TextLink } from "@/kit/ui/button";
import { Card } from "@/kit/ui/card";
import { CodeBlock } from "@/kit/ui/copy";
import { BLANK_SUPPLY, ProviderChoice, TypeFields } from "./campaign-fields";

const callFor = ({ id }: Campaign) => `curl ${location.origin}/api/v1/campaigns/${id}/sends \\
  -H "Authorization: Bearer $TOKEN" -H "Idempotency-Key: order-1042" \\
  --json '{"subscriber_ids": ["SUBSCRIBER-ID"]}'`;

export function SupplyTab({ campaign }: { campaign: Campaign }) {
  const isSynced = campaign.creative_source_type === "provider_api";
  return (
    <>
      <RecordForm resource={CAMPAIGNS} record={campaign} blank={BLANK_SUPPLY}>
        <div className="grid grid-cols-1 items-start gap-3 lg:grid-cols-2">
          <Card title="Campaign type">
            <TypeFields />
          </Card>
          <Card
            title="Provider"
            actions={<ActionButtons size="small" actions={[SYNC_NOW]} subject={campaign} />}
          >
            <ProviderChoice />
          </Card>
        </div>
      </RecordForm>
      {campaign.type === "custom" && (
        <Card title="Send it by API">
          <CodeBlock label="the call" text={callFor(campaign)} />
          <p className="text-muted-foreground">Repeating a call with the same key sends nothing more.</p>
        </Card>
      )}
      {campaign.type === "dsp" && <DspsTable campaign={campaign} />}
      {isSynced &&
        // Two tables on one page would share the address's search and sorting.
        (campaign.type === "dsp" ? (
          <TextLink to={`/creative-provider-configs/${campaign.creative_provider_config_id}/syncs`}>
            See the provider’s syncs
          </TextLink>
        ) : (
          <SyncsTable scope={{ campaign_id: [campaign.id] }} />
        ))}
    </>
  );
}
