import { useQuery } from "@tanstack/react-query";
import { Ban } from "lucide-react";
import type { Schemas } from "@/api/client";
import { readQuery, setStatus, type RowOf } from "@/api/resources";
import { useCan } from "@/api/session";
import type { Action } from "@/kit/actions/action";
import { counted, formatCount } from "@/kit/format";
import { TextLink } from "@/kit/ui/button";
import { VAPID_KEYS } from "./resource";

type Key = RowOf<"vapid-keys">;

/** How many subscribers remain on a key, or undefined while that is not known. */
export function useRemaining() {
  const { data } = useQuery({
    ...readQuery<Schemas["VapidKeyUsage"][]>("vapid-keys/usage"),
    refetchInterval: 30_000,
  });
  return (key: Key) => {
    const usage = data?.find(({ vapid_key_id }) => vapid_key_id === key.id);
    return data && (usage ? usage.active + usage.imported : 0);
  };
}

export function Remaining({ vapidKey }: { vapidKey: Key }) {
  const count = useRemaining()(vapidKey);
  const link = `/subscribers?vapid_key_id=${vapidKey.id}&status=active&status=imported`;
  return useCan()("subscribers:read") && count ? (
    <TextLink to={link}>{formatCount(count)}</TextLink>
  ) : (
    formatCount(count)
  );
}

function loss(count: number | undefined) {
  if (count === 0)
    return "No subscriber remains on this key, but nobody who subscribed under it could be imported later.";
  const who = count ? `The ${counted(count, "subscriber")}` : "Every subscriber";
  return `${who} still on this key will get no more pushes, unless they visit the site again and move to its current key. To retire a key and keep its subscribers, deprecate it.`;
}

export function useRevoke(): Action<Key> {
  const remaining = useRemaining();
  return {
    label: "Revoke",
    icon: Ban,
    permission: VAPID_KEYS.write,
    destructive: true,
    when: (key) => key.status !== "revoked",
    confirm: (key) => ({
      title: `Revoke “${key.name}”?`,
      consequence: `${loss(remaining(key))} Revoking cannot be undone.`,
      button: "Revoke",
    }),
    run: (key) => setStatus(VAPID_KEYS.name, [key.id], "revoked"),
    done: "Revoked",
  };
}
