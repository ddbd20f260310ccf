import type { Schemas } from "@/api/client";
import { BestHours } from "@/features/best-time/subscriber-hours";
import { SUPPRESS } from "@/features/compliance/actions";
import { ActionButtons } from "@/kit/actions/action-buttons";
import { countryName, humanize } from "@/kit/format";
import { Page } from "@/kit/page";
import { RecordPage } from "@/kit/record-page";
import { Notice } from "@/kit/states";
import { Time } from "@/kit/time/zone";
import { StatusBadge } from "@/kit/ui/badge";
import { ButtonLink, TextLink } from "@/kit/ui/button";
import { Card, Facts } from "@/kit/ui/card";
import { Copyable } from "@/kit/ui/copy";
import { ERASE } from "./actions";
import { EventBadge } from "./event-badge";
import { SUBSCRIBERS } from "./resource";

type Subscriber = Schemas["SubscriberDetail"];

const TOKENS = [1, 2, 3, 4, 5] as const;

export default function SubscriberPage() {
  return (
    <RecordPage resource={SUBSCRIBERS}>
      {(subscriber, parent) => (
        <Page
          title={SUBSCRIBERS.label(subscriber)}
          parent={parent}
          badge={<StatusBadge status={subscriber.status} />}
          actions={
            <>
              <ButtonLink to={`/traces?q=${subscriber.id}`}>Trace</ButtonLink>
              <ActionButtons actions={[SUPPRESS, ERASE]} subject={subscriber} />
            </>
          }
        >
          {subscriber.status === "imported" && (
            <Notice>
              This subscriber came from a file, and stays out of launches until an admin confirms that import
              or they visit the site again.
            </Notice>
          )}
          <div className="grid grid-cols-1 items-start gap-3 lg:grid-cols-[2fr_3fr]">
            <Profile subscriber={subscriber} />
            <Timeline entries={(subscriber as Subscriber).timeline} />
          </div>
        </Page>
      )}
    </RecordPage>
  );
}

function Profile({ subscriber }: { subscriber: Schemas["SubscriberView"] }) {
  const tokens = TOKENS.map((n) => [`Token ${n}`, subscriber[`token${n}`]] as const).filter(
    ([, value]) => value,
  );
  return (
    <div className="grid min-w-0 grid-cols-1 gap-3">
      <Card title="Subscription">
        <Facts
          facts={{
            ID: <Copyable text={subscriber.id} label="the subscriber ID" />,
            Source: (
              <TextLink to={`/sources/${subscriber.source_id}`} className="text-link">
                {subscriber.source_name}
              </TextLink>
            ),
            Publisher: subscriber.publisher_name,
            Subscribed: <Time at={subscriber.subscribed_at} />,
            Renewed: <Time at={subscriber.renewed_at} />,
            Channel: subscriber.channel,
            Subid: subscriber.subid,
            ...Object.fromEntries(tokens),
            "Click ID": subscriber.traffic_click_id,
            Page: subscriber.page_url,
            Referrer: subscriber.referrer,
          }}
        />
      </Card>
      <Card title="Device">
        <Facts
          facts={{
            Location: [subscriber.city, subscriber.region, countryName(subscriber.country)]
              .filter(Boolean)
              .join(", "),
            Language: subscriber.language,
            "Time zone": subscriber.timezone,
            "Best hours": <BestHours id={subscriber.id} />,
            Device: [subscriber.device, subscriber.platform, subscriber.browser].map(humanize).join(" · "),
            "Push service": humanize(subscriber.provider),
            IP: subscriber.ip,
          }}
        />
      </Card>
      {Object.keys(subscriber.attributes).length > 0 && (
        <Card title="Attributes">
          <Facts facts={subscriber.attributes} />
        </Card>
      )}
    </div>
  );
}

function Timeline({ entries }: { entries: Subscriber["timeline"] }) {
  return (
    <Card title="Latest activity">
      {!entries.length && <p className="text-muted-foreground">Nothing has been recorded yet.</p>}
      <ol className="grid grid-cols-[auto_1fr] gap-x-4 divide-y sm:grid-cols-[auto_auto_1fr]">
        {entries.map((entry, index) => (
          <li key={index} className="col-span-full grid grid-cols-subgrid gap-y-0.5 py-1.5">
            <Time at={entry.at} seconds />
            <span>
              <EventBadge kind={entry.kind} />
            </span>
            <p className="truncate max-sm:col-span-2">
              {entry.campaign_name && (
                <TextLink to={`/campaigns/${entry.campaign_id}`}>{entry.campaign_name}</TextLink>
              )}
              <span className="text-muted-foreground">
                {[humanize(entry.reason), entry.creative_name].map((part) => part && ` · ${part}`)}
              </span>
            </p>
          </li>
        ))}
      </ol>
    </Card>
  );
}
