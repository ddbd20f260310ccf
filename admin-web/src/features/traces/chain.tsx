import type { Schemas } from "@/api/client";
import { Amount } from "@/features/currencies/money";
import { reasonLabel, reasonMeaning } from "@/features/launches/reason-texts";
import { OutcomeBadge } from "@/features/postbacks/reading";
import { POSTBACKS } from "@/features/postbacks/resource";
import { EventBadge } from "@/features/subscribers/event-badge";
import { countryName, humanize } from "@/kit/format";
import { Time } from "@/kit/time/zone";
import { StatusBadge } from "@/kit/ui/badge";
import { TextLink } from "@/kit/ui/button";
import { Card, Facts } from "@/kit/ui/card";
import { Copyable } from "@/kit/ui/copy";

type Step = Schemas["TraceStep"];

/** Why the payload API answered as it did, or why a click is a bot's. */
const IN_BROWSER: Record<string, string> = {
  replaced: "The planned creative could no longer be shown, so the next one was.",
  auction_won: "A DSP’s bid won.",
  expired: "The browser asked after the push’s time to live.",
  campaign_inactive: "The campaign was no longer active.",
  no_active_creative: "The campaign had no active creative left.",
  known_bot: "The user agent is a bot’s.",
  link_check: "The request only checked the link.",
  prefetch: "The link was fetched ahead, not clicked.",
};

const meaningOf = ({ stage, reason }: Step) =>
  (stage === "browser" ? IN_BROWSER[reason] : undefined) ?? reasonMeaning(reason);

const link = (to: string, text: string | null) =>
  text && (
    <TextLink to={to} className="text-link underline">
      {text}
    </TextLink>
  );

export function Chain({ chain }: { chain: Schemas["TraceChain"] }) {
  const { subscriber_id: subscriber, subscriber_status: status, steps } = chain;
  return (
    <div className="grid grid-cols-1 items-start gap-3 lg:grid-cols-[minmax(0,1fr)_minmax(0,2fr)]">
      <Card title="Origin">
        <Facts
          facts={{
            Source: link(`/sources/${chain.source_id}`, chain.source_name),
            Publisher: chain.publisher_name,
            Subid: chain.subid,
            Channel: chain.channel,
            Subscriber: link(`/subscribers/${subscriber}`, subscriber) ?? "Unknown or erased",
            Status: status && <StatusBadge status={status} />,
            Country: countryName(chain.country),
            Device: [chain.device, chain.browser].filter(Boolean).map(humanize).join(" · "),
          }}
        />
      </Card>
      <Card title="Timeline">
        <ol className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-4 divide-y sm:grid-cols-[auto_auto_minmax(0,1fr)]">
          {steps.map((step, index) => (
            <li key={index} className="col-span-full grid grid-cols-subgrid gap-y-1 py-2">
              <Time at={step.at} seconds />
              <span>
                {step.postback ? <OutcomeBadge postback={step.postback} /> : <EventBadge kind={step.kind} />}
              </span>
              <div className="space-y-0.5 wrap-anywhere empty:hidden max-sm:col-span-2">
                {step.postback ? (
                  <PostbackDetails postback={step.postback} />
                ) : (
                  step.delivery_id && <DeliveryDetails step={step} before={steps[index - 1]} />
                )}
              </div>
            </li>
          ))}
        </ol>
      </Card>
    </div>
  );
}

/** Says only what the step before has not. */
function DeliveryDetails({ step, before }: { step: Step; before?: Step }) {
  const another = before?.delivery_id !== step.delivery_id;
  const plain = step.reason === "selected";
  return (
    <>
      {another && (
        <p className="flex flex-wrap gap-x-3">
          {link(`/campaigns/${step.campaign_id}`, step.campaign_name)}
          {step.launch_id && link(`/launches/${step.launch_id}`, `Launch #${step.launch_number}`)}
        </p>
      )}
      {step.creative_name && (another || before.creative_id !== step.creative_id) && (
        <p>Creative: {link(`/creatives?edit=${step.creative_id}`, step.creative_name)}</p>
      )}
      {step.reason && !plain && (
        <p>
          <b className="font-medium">{reasonLabel(step.reason)}.</b> {meaningOf(step)}
        </p>
      )}
      {step.attempt && (
        <p className="text-muted-foreground text-xs">
          Attempt {step.attempt}
          {step.http_status && `, HTTP ${step.http_status}`}
          {step.presumed && ", dated at the launch’s start"}
          {step.retry_at && (
            <>
              , next due <Time at={step.retry_at} seconds />
            </>
          )}
        </p>
      )}
      {another && step.delivery_id && <Id name="Delivery" id={step.delivery_id} />}
      {step.click_id && <Id name="Click" id={step.click_id} />}
    </>
  );
}

function Id({ name, id }: { name: string; id: string }) {
  return (
    <p className="text-muted-foreground flex gap-1.5 text-xs">
      <span className="shrink-0">{name} ID</span>
      <span className="min-w-0">
        <Copyable text={id} label={`the ${name.toLowerCase()} ID`} />
      </span>
    </p>
  );
}

function PostbackDetails({ postback }: { postback: Schemas["PostbackView"] }) {
  return (
    <>
      <p className="flex flex-wrap gap-x-3">
        {link(POSTBACKS.link(postback), `Postback from ${postback.config_name}`)}
        <span>{humanize(postback.status ?? "")}</span>
        <Amount amount={postback.payout} currency={postback.currency} />
      </p>
      {postback.explanation && <p>{postback.explanation}</p>}
      {postback.external_id && <Id name="Transaction" id={postback.external_id} />}
    </>
  );
}
