import { PreviewCard } from "@/features/campaigns/launch-preview";
import { CAMPAIGNS, type Campaign } from "@/features/campaigns/resource";
import { RecordForm } from "@/kit/form/record-form";
import { Card } from "@/kit/ui/card";
import { AudienceFields } from "./fields";
import { LiveSize } from "./size";

export function AudienceTab({ campaign }: { campaign: Campaign }) {
  return (
    <div className="grid grid-cols-1 items-start gap-3 xl:grid-cols-[minmax(0,1fr)_24rem]">
      <RecordForm resource={CAMPAIGNS} record={campaign} blank={{ filters: {} }}>
        <Card title="Audience">
          <div className="sticky top-13 z-5 md:top-1">
            <LiveSize campaignId={campaign.id} />
          </div>
          {campaign.publisher_name && (
            <p className="text-muted-foreground text-xs">
              Its settings keep this campaign to the subscribers of {campaign.publisher_name}.
            </p>
          )}
          <AudienceFields />
        </Card>
      </RecordForm>
      <PreviewCard campaign={campaign} />
    </div>
  );
}
