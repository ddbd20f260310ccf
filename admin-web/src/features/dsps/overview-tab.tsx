import { Amount } from "@/features/currencies/money";
import { Ranking } from "@/features/reports/ranking";
import { Trends } from "@/features/reports/trends";
import { formatCount, formatShare } from "@/kit/format";
import { Loaded, Notice } from "@/kit/states";
import { Card, Facts } from "@/kit/ui/card";
import { formatLatency, OUTCOMES, useFigures, type Figures } from "./figures";
import type { Dsp } from "./resource";

function Outcomes({ outcomes }: Pick<Figures, "outcomes">) {
  const total = outcomes.reduce((sum, { count }) => sum + count, 0);
  return (
    <ul className="space-y-2">
      {outcomes.map(({ outcome, count, last_problem }) => (
        <li key={outcome}>
          <p className="flex gap-3 tabular-nums">
            <span className="flex-1 font-medium">{OUTCOMES[outcome][0]}</span>
            {formatCount(count)}
            <span className="text-muted-foreground w-12 text-right">{formatShare(count / total)}</span>
          </p>
          <p className="text-muted-foreground text-xs wrap-anywhere">
            {last_problem ? `Last: ${last_problem}` : OUTCOMES[outcome][1]}
          </p>
        </li>
      ))}
    </ul>
  );
}

export function OverviewTab({ dsp }: { dsp: Dsp }) {
  const query = useFigures();
  const own = query.data?.find((figures) => figures.dsp_id === dsp.id);
  const scope = { creative_id: [dsp.id] };
  return (
    <>
      {own?.is_resting && (
        <Notice tone="warn">
          It keeps failing, so it is left alone and tried again at growing intervals.
        </Notice>
      )}
      {!dsp.campaign_count && <Notice>No campaign asks it yet. Choose it on a campaign’s Supply tab.</Notice>}
      <Trends metrics={["revenue", "impressions", "clicks", "ctr"]} scope={scope} />
      <div className="grid grid-cols-1 items-start gap-3 lg:grid-cols-3">
        <Card title="Bidding">
          <Facts
            facts={{
              Requests: formatCount(own?.requests),
              Bids: `${formatCount(own?.bids)} (${formatShare(own?.bid_rate)})`,
              Wins: `${formatCount(own?.wins)} (${formatShare(own?.win_rate)} of bids)`,
              "Median latency": formatLatency(own?.median_ms),
              "95th percentile": formatLatency(own?.p95_ms),
              eCPM: <Amount amount={own?.ecpm} />,
            }}
          />
        </Card>
        <Card title="Outcomes">
          <Loaded query={query}>
            {() => (own ? <Outcomes outcomes={own.outcomes} /> : "It was not asked in this period.")}
          </Loaded>
        </Card>
        <Ranking
          title="Revenue"
          by={["country", "campaign", "source"]}
          metrics={["revenue", "impressions"]}
          scope={scope}
        />
      </div>
    </>
  );
}
