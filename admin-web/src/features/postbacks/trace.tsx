import type { ReactNode } from "react";
import type { Schemas } from "@/api/client";
import { useCan } from "@/api/session";
import { countryName } from "@/kit/format";
import { Time } from "@/kit/time/zone";
import { TextLink } from "@/kit/ui/button";
import { cn } from "@/kit/ui/cn";

const link = (to: string, text: string | null) =>
  text && (
    <TextLink to={to} className="text-link block truncate">
      {text}
    </TextLink>
  );

/** From the source to the postback. A step that was not found is greyed. */
export function Trace({ postback }: { postback: Schemas["PostbackDetail"] }) {
  const { trace, subscriber_id: subscriber } = postback;
  const mayOpen = useCan()("subscribers:read");
  const steps: [string, boolean, string | null, ReactNode][] = [
    [
      "Source",
      !!postback.source_id,
      null,
      <>
        {link(`/sources/${postback.source_id}`, postback.source_name)}
        {trace.subid}
      </>,
    ],
    [
      "Subscriber",
      !!subscriber,
      trace.subscribed_at,
      <>
        {mayOpen && link(`/subscribers/${subscriber}`, subscriber)}
        {countryName(trace.country)}
      </>,
    ],
    [
      "Delivery",
      !!trace.delivery_id,
      trace.sent_at,
      <>
        {link(`/campaigns/${postback.campaign_id}`, postback.campaign_name)}
        {trace.launch_id && link(`/launches/${trace.launch_id}`, `Launch #${trace.launch_number}`)}
      </>,
    ],
    [
      "Click",
      !!trace.clicked_at,
      trace.clicked_at,
      link(`/creatives?edit=${postback.creative_id}`, postback.creative_name),
    ],
    [
      "Postback",
      true,
      postback.created_at,
      link(`/postback-configs/${postback.config_id}`, postback.config_name),
    ],
  ];
  return (
    <ol className="grid grid-cols-1 gap-3 md:grid-cols-5">
      {steps.map(([name, found, at, detail]) => (
        <li
          key={name}
          className={cn(
            "min-w-0 wrap-anywhere max-md:border-l-2 max-md:pl-3 md:border-t-2 md:pt-2",
            found ? "border-primary" : "text-muted-foreground",
          )}
        >
          <p className="font-medium">{name}</p>
          {found ? detail : "Unknown"}
          {at && (
            <p className="text-muted-foreground text-xs">
              <Time at={at} seconds />
            </p>
          )}
        </li>
      ))}
    </ol>
  );
}
