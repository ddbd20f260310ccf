import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { Schemas } from "@/api/client";
import { readQuery } from "@/api/resources";
import { within } from "@/features/reports/query";
import { formatCount, formatMoney, formatRate, formatShare } from "@/kit/format";
import { Loaded } from "@/kit/states";
import { useRange } from "@/kit/time/range";
import { Badge } from "@/kit/ui/badge";
import { Card } from "@/kit/ui/card";

const GROUPS = { best: "Best hour", explore: "Random hour", control: "Control", chosen: "Own choice" };
const VERDICTS = {
  better: <Badge tone="good">Better than the control</Badge>,
  worse: <Badge tone="bad">Worse than the control</Badge>,
  unclear: <Badge>No clear difference</Badge>,
};

const signed = (fraction: number) => (fraction > 0 ? "+" : "") + formatShare(fraction);

export function LiftCard({ campaignId }: { campaignId: string }) {
  const query = useQuery({
    ...readQuery<Schemas["BestTimeReport"]>(`campaigns/${campaignId}/best-time/report`, within(useRange())),
    placeholderData: keepPreviousData,
    refetchInterval: 60_000,
  });
  return (
    <Card title="Lift" actions={query.data?.lift && VERDICTS[query.data.lift.verdict]}>
      <Loaded query={query}>
        {({ groups, lift }) => (
          <>
            {lift ? (
              <Interval lift={lift} />
            ) : (
              <p className="text-muted-foreground">
                A lift is shown once best-time sending has run for a day, and the control group and the rest
                each have ten clicks in this period.
              </p>
            )}
            <table className="mt-auto w-full text-right tabular-nums [&_tr>*]:py-1 [&_tr>*+*]:pl-2">
              <thead className="text-muted-foreground text-xs *:*:font-medium">
                <tr>
                  <th className="text-left">Group</th>
                  <th>Sent</th>
                  <th>Clicks</th>
                  <th>Per push</th>
                  <th>Revenue</th>
                </tr>
              </thead>
              <tbody>
                {groups.map(({ group, sent, clicks, revenue }) => (
                  <tr key={group} className="border-t">
                    <th className="text-left font-medium">{GROUPS[group]}</th>
                    <td>{formatCount(sent)}</td>
                    <td>{formatCount(clicks)}</td>
                    <td>{formatRate(clicks / sent)}</td>
                    <td>{formatMoney(Number(revenue))}</td>
                  </tr>
                ))}
              </tbody>
            </table>
          </>
        )}
      </Loaded>
    </Card>
  );
}

function Interval({ lift: { estimate, low, high } }: { lift: Schemas["Lift"] }) {
  const [from, to] = [Math.min(low, 0), Math.max(high, 0)];
  const place = (value: number) => 8 + (84 * (value - from)) / (to - from);
  return (
    <div className="space-y-2">
      <p>
        <span className="text-2xl font-semibold tabular-nums">{signed(estimate)}</span>{" "}
        <span className="text-muted-foreground">
          clicks per push, random hours included. With 95% confidence, {signed(low)} to {signed(high)}.
        </span>
      </p>
      <div aria-hidden className="text-muted-foreground relative h-9 text-xs *:absolute">
        <div className="bg-muted inset-x-0 top-1.5 h-2 rounded-full" />
        <div
          className="top-1.5 h-2 rounded-full bg-(--chart-1) opacity-40"
          style={{ left: `${place(low)}%`, right: `${100 - place(high)}%` }}
        />
        <div
          className="top-1 size-3 -translate-x-1/2 rounded-full bg-(--chart-1)"
          style={{ left: `${place(estimate)}%` }}
        />
        <div className="bg-foreground top-0 h-5 w-px" style={{ left: `${place(0)}%` }} />
        <span className="top-5 -translate-x-1/2" style={{ left: `${place(0)}%` }}>
          Control
        </span>
      </div>
    </div>
  );
}
