import type { ReactNode } from "react";
import { humanize } from "../format";
import { cn } from "./cn";

export const TONES = {
  neutral: "bg-muted text-muted-foreground",
  info: "bg-accent text-link",
  good: "bg-good-soft text-good",
  warn: "bg-warn-soft text-warn",
  bad: "bg-bad-soft text-bad",
};
export type Tone = keyof typeof TONES;

const STATUS_TONES: Record<string, Tone> = {
  active: "good",
  completed: "good",
  delivered: "good",
  sending: "info",
  snapshotting: "info",
  retrying: "info",
  running: "info",
  importing: "info",
  dry_run: "info",
  applied: "good",
  open: "bad",
  imported: "warn",
  pending: "warn",
  paused: "warn",
  cancelling: "warn",
  deprecated: "warn",
  failed: "bad",
  dead: "bad",
  revoked: "bad",
  blocked: "bad",
  invalid: "bad",
  disabled: "bad",
};

export function Badge({ tone = "neutral", children }: { tone?: Tone; children: ReactNode }) {
  const shape =
    "inline-flex h-5 shrink-0 items-center gap-1.5 rounded px-1.5 text-xs font-medium whitespace-nowrap";
  return <span className={cn(shape, TONES[tone])}>{children}</span>;
}

export function StatusBadge({ status }: { status: string }) {
  return (
    <Badge tone={STATUS_TONES[status]}>
      <span className="size-1.5 rounded-full bg-current" />
      {humanize(status)}
    </Badge>
  );
}

export function Kbd({ children }: { children: ReactNode }) {
  return (
    <kbd className="bg-card text-muted-foreground rounded border px-1 font-sans text-xs">{children}</kbd>
  );
}
