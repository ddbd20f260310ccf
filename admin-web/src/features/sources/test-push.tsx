import { useMutation, useQuery } from "@tanstack/react-query";
import { Send } from "lucide-react";
import { useState } from "react";
import { answer, api, type Schemas } from "@/api/client";
import { messageOf } from "@/api/errors";
import { listQuery, readQuery } from "@/api/resources";
import { humanize } from "@/kit/format";
import { Loaded, Notice } from "@/kit/states";
import { Time } from "@/kit/time/zone";
import type { Tone } from "@/kit/ui/badge";
import { Button, TextLink } from "@/kit/ui/button";
import { Card } from "@/kit/ui/card";
import { Input } from "@/kit/ui/input";
import { useDebounced } from "@/kit/use-debounced";
import type { Source } from "./resource";

type Trial = Schemas["TrialPush"];

const LISTED = 4;

/** What to say of a test push, and whether more can happen to it. */
function progressOf({ outcome, explanation, shown, fallback, clicked }: Trial): [Tone, string, boolean] {
  if (clicked) return ["good", "The notification was shown and clicked.", false];
  if (shown) return ["good", "The browser has shown the notification.", true];
  if (fallback) return ["warn", "The push arrived, but the browser could not fetch its text in time.", false];
  if (outcome === "accepted")
    return ["info", "The push service has accepted it. Waiting for the browser.", true];
  return explanation ? ["bad", explanation, false] : ["info", "Sending …", true];
}

export function TestPush({ source }: { source: Source }) {
  const [search, setSearch] = useState("");
  const q = useDebounced(search);
  const newest = useQuery({
    ...listQuery("subscribers", { source_id: [source.id], status: ["active", "imported"], limit: LISTED, q }),
    refetchInterval: 10_000,
  });
  const send = useMutation({
    mutationFn: (subscription_id: string) =>
      answer(
        api.POST("/api/v1/sources/{id}/test-pushes", {
          params: { path: { id: source.id } },
          body: { subscription_id },
        }),
      ),
  });
  return (
    <Card title="Test push">
      <p className="text-muted-foreground">
        Find your own browser among the newest subscribers. A test counts in no report or cap.
      </p>
      <Input
        type="search"
        aria-label="Find a subscriber"
        placeholder="ID, IP address or subid"
        value={search}
        onChange={({ target }) => setSearch(target.value)}
      />
      <Loaded query={newest} skeleton="h-24">
        {({ items }) =>
          items.length ? (
            <ul className="divide-y">
              {items.map(({ id, browser, platform, ip, subscribed_at }) => (
                <li key={id} className="flex items-center justify-between gap-2 py-1.5">
                  <div className="min-w-0">
                    <TextLink to={`/subscribers/${id}`} className="font-medium">
                      {humanize(browser)} on {humanize(platform)}
                    </TextLink>
                    <p className="text-muted-foreground truncate text-xs">
                      <Time at={subscribed_at} /> · {ip}
                    </p>
                  </div>
                  <Button
                    size="small"
                    icon={Send}
                    busy={send.isPending && send.variables === id}
                    onClick={() => send.mutate(id)}
                  >
                    Send test
                  </Button>
                </li>
              ))}
            </ul>
          ) : (
            <p className="text-muted-foreground py-2">
              {q ? "Nobody matches." : "Nobody has subscribed yet."}
            </p>
          )
        }
      </Loaded>
      <div aria-live="polite" className="empty:hidden">
        {send.error && <Notice tone="bad">{messageOf(send.error)}</Notice>}
        {send.data && <Progress started={send.data} />}
      </div>
    </Card>
  );
}

function Progress({ started }: { started: Trial }) {
  const { data = started } = useQuery({
    ...readQuery<Trial>(`sources/test-pushes/${started.id}`),
    refetchInterval: ({ state }) => !state.error && progressOf(state.data ?? started)[2] && 1000,
  });
  const [tone, text] = progressOf(data);
  return <Notice tone={tone}>{text}</Notice>;
}
