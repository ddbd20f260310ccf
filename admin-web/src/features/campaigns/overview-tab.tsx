import { useQuery } from "@tanstack/react-query";
import { MessageSquareText, Plus, Rocket } from "lucide-react";
import { listQuery } from "@/api/resources";
import { useCan } from "@/api/session";
import { AudienceSummary } from "@/features/audiences/summary";
import { LaunchCard } from "@/features/launches/launch-card";
import { Reasons } from "@/features/launches/reasons";
import { Funnel } from "@/features/reports/funnel";
import { Ranking } from "@/features/reports/ranking";
import { Trends } from "@/features/reports/trends";
import { Empty, Loaded } from "@/kit/states";
import { ButtonLink, TextLink } from "@/kit/ui/button";
import { Card } from "@/kit/ui/card";
import { CAMPAIGNS, type Campaign } from "./resource";

export function OverviewTab({ campaign }: { campaign: Campaign }) {
  const scope = { campaign_id: [campaign.id] };
  const launches = useQuery({
    ...listQuery("launches", { ...scope, routine: [false, true], limit: 1 }),
    refetchInterval: 5000,
  });
  return (
    <Loaded query={launches}>
      {({ items: [latest] }) =>
        latest ? (
          <>
            {!latest.routine && <LaunchCard key={latest.id} launch={latest} />}
            {!latest.routine && <Reasons launch={latest} />}
            <div className="grid grid-cols-1 gap-3 xl:grid-cols-3">
              <Trends
                metrics={["sent", "conversions", "revenue", "cost", "profit", "roi"]}
                scope={scope}
                className="xl:col-span-2"
              />
              <Funnel scope={scope} />
              <Ranking
                title="Creatives"
                by={["creative"]}
                metrics={["revenue", "ctr", "profit"]}
                scope={scope}
              />
              <Ranking
                title="Subscribers"
                by={["source", "country", "device"]}
                metrics={["revenue", "ctr", "profit"]}
                scope={scope}
              />
              <AudienceCard campaign={campaign} />
            </div>
          </>
        ) : (
          <div className="grid grid-cols-1 gap-3 xl:grid-cols-3">
            <NextStep campaign={campaign} />
            <AudienceCard campaign={campaign} />
          </div>
        )
      }
    </Loaded>
  );
}

function AudienceCard({ campaign }: { campaign: Campaign }) {
  const edit = useCan()("campaigns:write") && (
    <TextLink to={`${CAMPAIGNS.link(campaign)}/audience`} className="text-link text-xs font-medium">
      Edit
    </TextLink>
  );
  return (
    <Card title="Audience" actions={edit}>
      <AudienceSummary campaign={campaign} />
      {campaign.description && (
        <p className="text-muted-foreground border-t pt-3 wrap-anywhere whitespace-pre-line">
          {campaign.description}
        </p>
      )}
    </Card>
  );
}

function NextStep({ campaign }: { campaign: Campaign }) {
  const add = useCan()("campaigns:write") && (
    <ButtonLink icon={Plus} to={`${CAMPAIGNS.link(campaign)}/creatives?edit=new`}>
      Add a creative
    </ButtonLink>
  );
  return (
    <Card title="Next step" className="xl:col-span-2">
      {campaign.creative_count ? (
        <Empty icon={Rocket} title="Not launched yet">
          {(campaign.sequence_id ?? campaign.best_time)
            ? "Nobody has been due yet."
            : "Check the audience, then press Launch."}{" "}
          Progress and results appear here as they come in.
        </Empty>
      ) : (
        <Empty icon={MessageSquareText} title="Write the notification" action={add}>
          A campaign needs at least one creative before it can be launched.
        </Empty>
      )}
    </Card>
  );
}
