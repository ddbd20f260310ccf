import { useQuery } from "@tanstack/react-query";
import { Undo2 } from "lucide-react";
import { call, type Schemas } from "@/api/client";
import { readQuery, useList } from "@/api/resources";
import { Ranking } from "@/features/reports/ranking";
import { Trends } from "@/features/reports/trends";
import { Standing } from "@/features/rotation/standing";
import type { Action } from "@/kit/actions/action";
import { ActionButtons } from "@/kit/actions/action-buttons";
import { ActionMenu } from "@/kit/actions/action-menu";
import { humanize } from "@/kit/format";
import { Page } from "@/kit/page";
import { RecordPage } from "@/kit/record-page";
import { editAction, forOne } from "@/kit/resource";
import { Loaded, Notice } from "@/kit/states";
import { RangePicker } from "@/kit/time/range-picker";
import { Time } from "@/kit/time/zone";
import { Card, Facts } from "@/kit/ui/card";
import { CodeBlock } from "@/kit/ui/copy";
import { CreativeEditor } from "./editor";
import { worded } from "./macros";
import { problemOf, State } from "./notices";
import { NotificationPreview } from "./preview";
import { CREATIVES, type Creative } from "./resource";
import { STATUS_ACTIONS } from "./table";

const UNDO_OVERRIDES: Action<Creative> = {
  label: "Undo my changes",
  icon: Undo2,
  permission: CREATIVES.write,
  when: (creative) => creative.overridden_fields.length > 0,
  confirm: (creative) => ({
    title: "Go back to what the provider sent?",
    consequence: `Your changes to these are lost: ${creative.overridden_fields.map(humanize).join(", ")}.`,
    button: "Undo my changes",
  }),
  run: ({ id }) => call("POST", `creatives/${id}/undo-overrides`),
  done: "It follows the provider again",
};

export default function CreativePage() {
  return (
    <RecordPage resource={CREATIVES}>
      {(creative) => (
        <Page
          title={creative.name}
          parent={{ title: creative.campaign_name, to: `/campaigns/${creative.campaign_id}/rotation` }}
          badge={<State creative={creative} />}
          actions={
            <>
              <RangePicker />
              <ActionButtons actions={[editAction(CREATIVES)]} subject={creative} />
              <ActionMenu label="Creative actions" actions={STATUS_ACTIONS.map(forOne)} subject={creative} />
            </>
          }
        >
          {problemOf(creative) && (
            <Notice tone="warn">Nobody gets this creative. {problemOf(creative)}</Notice>
          )}
          <div className="grid grid-cols-1 items-start gap-3 xl:grid-cols-[minmax(0,1fr)_24rem]">
            <div className="grid grid-cols-1 gap-3">
              <Trends
                metrics={["ctr", "impressions", "clicks", "conversions", "revenue"]}
                scope={{ creative_id: [creative.id] }}
                className="min-h-88"
              />
              <div className="grid grid-cols-1 gap-3 lg:grid-cols-2">
                <Ranking
                  title="Where it was shown"
                  by={["source", "country", "device"]}
                  metrics={["impressions", "ctr", "revenue"]}
                  scope={{ creative_id: [creative.id] }}
                />
                <Namesakes creative={creative} />
              </div>
              {creative.source_type === "provider_api" && <Provider creative={creative} />}
            </div>
            <div className="grid grid-cols-1 gap-3">
              <Standing creative={creative} />
              <Card title="Preview">
                <NotificationPreview notification={{ ...creative, ...worded(creative, "", true) }} />
              </Card>
            </div>
          </div>
          <CreativeEditor campaignId={creative.campaign_id} />
        </Page>
      )}
    </RecordPage>
  );
}

/** A creative belongs to one campaign, so its copies are found by their title. */
function Namesakes({ creative }: { creative: Creative }) {
  const others = useList("creatives", { title: [creative.title], limit: 100 }).data?.items ?? [];
  const ids = [...new Set([creative.id, ...others.map(({ id }) => id)])];
  return (
    <Ranking
      title="This title by campaign"
      by={["campaign"]}
      metrics={["impressions", "ctr", "revenue"]}
      scope={{ creative_id: ids }}
    />
  );
}

function Provider({ creative }: { creative: Creative }) {
  const payload = useQuery(
    readQuery<Schemas["ProviderPayload"]>(`creatives/${creative.id}/provider-payload`),
  );
  return (
    <Card
      title="From the provider"
      actions={<ActionButtons size="small" actions={[UNDO_OVERRIDES]} subject={creative} />}
    >
      <Facts
        facts={{
          Provider: creative.provider_name,
          "External ID": creative.external_id,
          "Status there": creative.provider_status,
          "Last synced": <Time at={creative.last_synced_at} />,
          "Changed here": creative.overridden_fields.map(humanize).join(", "),
        }}
      />
      <Loaded query={payload}>
        {({ raw_provider_payload }) => (
          <CodeBlock label="the raw payload" text={JSON.stringify(raw_provider_payload, null, 2)} />
        )}
      </Loaded>
    </Card>
  );
}
