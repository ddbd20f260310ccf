import { useState } from "react";
import { Notice } from "@/kit/states";
import { Time } from "@/kit/time/zone";
import { TextLink } from "@/kit/ui/button";
import type { Campaign } from "./resource";

/** Says why a campaign cannot be launched by hand. */
export function CampaignNotices({ campaign: { sequence_id, expires_at } }: { campaign: Campaign }) {
  const [now] = useState(Date.now);
  return (
    <>
      {sequence_id && (
        <Notice>
          This campaign belongs to{" "}
          <TextLink to={`/sequences/${sequence_id}`} className="underline">
            a sequence
          </TextLink>
          , which sends it to those who are due. Its own audience narrows that further.
        </Notice>
      )}
      {expires_at && Date.parse(expires_at) <= now && (
        <Notice tone="warn">
          It expired on <Time at={expires_at} />, and sends nothing. Change that under Settings.
        </Notice>
      )}
    </>
  );
}
