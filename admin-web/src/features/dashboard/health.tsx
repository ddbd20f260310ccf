/** Whether the figures can be trusted: pushes go out, postbacks come in, and the writer keeps up. */
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { Schemas } from "@/api/client";
import { readQuery } from "@/api/resources";
import { toneOf } from "@/features/postbacks/reading";
import { dimension } from "@/features/reports/dimensions";
import { quarterHour, useReport } from "@/features/reports/query";
import { formatCount, formatShare, humanize } from "@/kit/format";
import { Loaded, Notice } from "@/kit/states";
import { Time } from "@/kit/time/zone";
import { Badge, type Tone } from "@/kit/ui/badge";
import { TextLink } from "@/kit/ui/button";
import { Card } from "@/kit/ui/card";

const HOURS = 24;
const REFRESH_MS = 30_000;
/** Of pushes that failed, or of postbacks that could not be counted. */
const TROUBLING_SHARE = 0.05;
const QUIET_MS = 6 * 3_600_000;

export function StallNotice() {
  const { data } = useQuery({
    ...readQuery<Schemas["Pipeline"]>("system/pipeline"),
    refetchInterval: REFRESH_MS,
  });
  return data?.stalled ? <Notice tone="bad">These figures may be behind. {data.stall_reason}</Notice> : null;
}

function Verdict({ verdict: [tone, text] }: { verdict: [Tone, string] }) {
  return (
    <span className="flex items-center gap-2">
      <span className="text-muted-foreground text-xs">Last {HOURS} hours</span>
      <Badge tone={tone}>{text}</Badge>
    </span>
  );
}

function Counts({ counts }: { counts: Record<string, ReactNode> }) {
  return (
    <dl className="flex flex-wrap justify-between gap-x-3 gap-y-1">
      {Object.entries(counts).map(([label, value]) => (
        <div key={label}>
          <dt className="text-muted-foreground text-xs">{label}</dt>
          <dd className="font-semibold tabular-nums">{value}</dd>
        </div>
      ))}
    </dl>
  );
}

const LINK = "text-link text-xs font-medium";

export function PostbackHealth() {
  const query = useQuery({
    ...readQuery<Schemas["PostbackPage"]>("postbacks", {
      created_from: quarterHour(-HOURS),
      test: false,
      limit: 1,
    }),
    placeholderData: keepPreviousData,
    refetchInterval: REFRESH_MS,
  });
  const { total = 0, reasons = [], items: [latest] = [] } = query.data ?? {};
  const sum = (some: typeof reasons) => some.reduce((count, one) => count + one.count, 0);
  const troubles = reasons.filter((one) => ["warn", "bad"].includes(toneOf(one)));
  const [worst] = troubles;

  function judge(): [Tone, string] {
    if (!latest) return ["neutral", "None"];
    if (sum(troubles) / total >= TROUBLING_SHARE) return ["bad", "Needs attention"];
    return query.dataUpdatedAt - Date.parse(latest.created_at) > QUIET_MS
      ? ["warn", "Quiet"]
      : ["good", "Healthy"];
  }

  return (
    <Card
      title="Postback health"
      actions={query.data && <Verdict verdict={judge()} />}
      className="gap-2 pb-3"
    >
      <Loaded query={query} skeleton="h-16">
        {() => (
          <>
            <Counts
              counts={{
                Received: formatCount(total),
                Counted: formatCount(sum(reasons.filter(({ outcome }) => outcome === "counted"))),
                Problems: formatCount(sum(troubles)),
                Latest: <Time at={latest?.created_at} />,
              }}
            />
            <TextLink to={worst ? `/postbacks?reason=${worst.reason}` : "/postbacks"} className={LINK}>
              {worst
                ? `${humanize(worst.reason)}: ${formatCount(worst.count)}. Open in the inbox`
                : "Open the inbox"}
            </TextLink>
          </>
        )}
      </Loaded>
    </Card>
  );
}

export function SenderHealth() {
  const query = useReport({
    start: quarterHour(-HOURS),
    group_by: ["provider"],
    metrics: ["sent", "success_rate", "fail_rate", "invalid_rate", "throttled"],
    sort: "-fail_rate",
  });
  // One failing service would vanish in the total, beside a large one that is well.
  const failing = query.data?.rows.find((row) => (row.fail_rate ?? 0) >= TROUBLING_SHARE);
  const verdict: [Tone, string] = failing
    ? ["bad", "Needs attention"]
    : query.data?.totals.sent
      ? ["good", "Healthy"]
      : ["neutral", "Nothing sent"];
  return (
    <Card title="Sender health" actions={query.data && <Verdict verdict={verdict} />} className="gap-2 pb-3">
      <Loaded query={query} skeleton="h-16">
        {({ totals }) => (
          <>
            <Counts
              counts={{
                Sent: formatCount(totals.sent),
                Success: formatShare(totals.success_rate),
                Failed: formatShare(totals.fail_rate),
                Invalid: formatShare(totals.invalid_rate),
                Throttled: formatCount(totals.throttled),
              }}
            />
            <TextLink to="/reports?view=health&range=7d" className={LINK}>
              {failing &&
                `${dimension("provider")?.text(failing)}: ${formatShare(failing.fail_rate)} failed. `}
              See each push service
            </TextLink>
          </>
        )}
      </Loaded>
    </Card>
  );
}
