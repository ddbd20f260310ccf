import type { Schemas } from "@/api/client";
import { Time } from "@/kit/time/zone";
import { Badge } from "@/kit/ui/badge";

const VERDICTS = {
  accepted: ["good", "Accepted"],
  refused: ["bad", "Refused"],
  unavailable: ["warn", "Unavailable"],
} as const;
const QUOTED = "bg-muted rounded px-2 py-1.5 font-mono text-xs wrap-anywhere whitespace-pre-wrap";

export function Attempt({ call }: { call: Schemas["Call"] }) {
  const [tone, word] = VERDICTS[call.verdict];
  return (
    <div className="space-y-2 rounded-md border p-3">
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <Badge tone={tone}>{word}</Badge>
        <span className="grow">{call.summary}</span>
        <span className="text-muted-foreground text-xs">
          <Time at={call.at} seconds /> · {call.milliseconds} ms
        </span>
      </div>
      {call.url && (
        <p className={QUOTED}>
          {call.method} {call.url}
        </p>
      )}
      {call.answer && (
        <>
          <p className="text-muted-foreground text-xs">Answer</p>
          <p className={QUOTED}>{call.answer}</p>
        </>
      )}
    </div>
  );
}
