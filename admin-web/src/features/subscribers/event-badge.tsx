import { humanize } from "@/kit/format";
import { Badge, type Tone } from "@/kit/ui/badge";

const EVENTS: Record<string, [string, Tone]> = {
  subscribed: ["Subscribed", "good"],
  resubscribed: ["Returned", "good"],
  unsubscribed: ["Unsubscribed", "bad"],
  invalidated: ["Found gone", "bad"],
  success: ["Push accepted", "neutral"],
  fail: ["Push failed", "bad"],
  gone: ["Push refused", "bad"],
  retry: ["Push put off", "warn"],
  unknown: ["No answer", "warn"],
  impression: ["Shown", "info"],
  click: ["Clicked", "good"],
  close: ["Closed", "neutral"],
  retired: ["Retired", "warn"],
  restored: ["Reactivated", "good"],
  skipped: ["Push skipped", "warn"],
  resolved: ["Ad chosen", "neutral"],
  withheld: ["Ad withheld", "warn"],
  fallback: ["Fallback shown", "warn"],
  bot_click: ["Bot click", "warn"],
};

export function EventBadge({ kind }: { kind: string }) {
  const [label, tone] = EVENTS[kind] ?? [humanize(kind), "neutral"];
  return <Badge tone={tone}>{label}</Badge>;
}
