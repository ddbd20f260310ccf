import { useQuery } from "@tanstack/react-query";
import type { Schemas } from "@/api/client";
import { readQuery } from "@/api/resources";
import { useCan } from "@/api/session";
import { Funnel } from "@/features/reports/funnel";
import { Ranking } from "@/features/reports/ranking";
import { Trends } from "@/features/reports/trends";
import { SubscriberCount } from "@/features/subscribers/count";
import { formatCount } from "@/kit/format";
import { Card, Facts } from "@/kit/ui/card";
import type { Source } from "./resource";

export function OverviewTab({ source }: { source: Source }) {
  const scope = { source_id: [source.id] };
  const { data: audience } = useQuery(readQuery<Schemas["SourceAudience"]>(`sources/${source.id}/audience`));
  const subscribers = {
    "Active subscribers": useCan()("subscribers:read") ? (
      <SubscriberCount sourceId={source.id} />
    ) : (
      formatCount(audience?.active_subscribers)
    ),
    ...(!!audience?.on_earlier_keys && {
      "On earlier VAPID keys": `${formatCount(audience.on_earlier_keys)}, who move on their next visit`,
    }),
  };
  return (
    <div className="grid grid-cols-1 gap-3 xl:grid-cols-3">
      <Trends
        metrics={["subscribed", "revenue", "cost", "profit", "roi", "profit_per_subscriber"]}
        scope={scope}
        className="xl:col-span-2"
      />
      <Funnel scope={scope} />
      <Ranking
        title="Subscriptions"
        by={["country", "subid", "device"]}
        metrics={["subscribed", "profit", "roi"]}
        scope={scope}
      />
      <Ranking title="Campaigns" by={["campaign"]} metrics={["revenue", "ctr", "profit"]} scope={scope} />
      <Card title="Details">
        <Facts
          facts={{
            ...subscribers,
            Publisher: source.publisher_name,
            Domains: source.domain_allowlist.join(", "),
            Channel: source.channel,
          }}
        />
      </Card>
    </div>
  );
}
