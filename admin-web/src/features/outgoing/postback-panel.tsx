import { useQuery } from "@tanstack/react-query";
import type { Schemas } from "@/api/client";
import { readQuery, recordQuery } from "@/api/resources";
import { useCan } from "@/api/session";
import { ActionButtons } from "@/kit/actions/action-buttons";
import { humanize } from "@/kit/format";
import { Loaded } from "@/kit/states";
import { Time } from "@/kit/time/zone";
import { StatusBadge } from "@/kit/ui/badge";
import { TextLink } from "@/kit/ui/button";
import { Facts } from "@/kit/ui/card";
import { Dialog, DialogBody } from "@/kit/ui/dialog";
import { RESEND } from "./actions";
import { Attempt } from "./attempt";
import type { Postback } from "./resource";

const LIVE = { refetchInterval: 2000 };

export function PostbackPanel({ id, onClose }: { id: string; onClose: () => void }) {
  const query = useQuery({ ...recordQuery("outgoing-postbacks", id), ...LIVE });
  const seesUrls = useCan()("outgoing:write");
  return (
    <Dialog title="Outgoing postback" placement="right" onClose={onClose}>
      <DialogBody>
        <Loaded query={query}>
          {(postback) => (
            <>
              <Facts facts={factsOf(postback)} />
              <div className="flex items-center justify-between">
                <h3 className="font-semibold">Attempts, newest first</h3>
                <ActionButtons size="small" actions={[RESEND]} subject={[postback]} />
              </div>
              {seesUrls && <Attempts id={postback.id} />}
            </>
          )}
        </Loaded>
      </DialogBody>
    </Dialog>
  );
}

const factsOf = ({ subscriber_id, ...postback }: Postback) => ({
  Status: <StatusBadge status={postback.status} />,
  ...(postback.reason && { Problem: postback.reason }),
  ...(postback.status === "retrying" && { "Next attempt": <Time at={postback.next_attempt_at} seconds /> }),
  Rule: <TextLink to={`/outgoing?edit=${postback.rule_id}`}>{postback.rule_name}</TextLink>,
  Event: humanize(postback.event),
  "Traffic click id": postback.traffic_click_id,
  Subscriber: subscriber_id ? (
    <TextLink to={`/subscribers/${subscriber_id}`}>{subscriber_id}</TextLink>
  ) : (
    "Erased"
  ),
  ...(postback.conversion_id && { Conversion: postback.conversion_id }),
  Thread: postback.thread_id,
});

function Attempts({ id }: { id: string }) {
  const query = useQuery({ ...readQuery<Schemas["Call"][]>(`outgoing-postbacks/${id}/attempts`), ...LIVE });
  return (
    <Loaded query={query} skeleton="h-24">
      {(calls) =>
        calls.length ? (
          calls.map((call, index) => <Attempt key={index} call={call} />).reverse()
        ) : (
          <p className="text-muted-foreground">None so far.</p>
        )
      }
    </Loaded>
  );
}
