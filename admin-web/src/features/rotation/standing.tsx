import type { Creative } from "@/features/creatives/resource";
import { DASH, formatRate, formatShare } from "@/kit/format";
import { Loaded } from "@/kit/states";
import { Card, Facts } from "@/kit/ui/card";
import { CtrChange, describeProfit, Label, PAUSE_REASONS, RankLine, useRanking, worstRank } from "./verdicts";

export function Standing({ creative }: { creative: Creative }) {
  return (
    <Card title="In its campaign">
      <Loaded query={useRanking(creative.campaign_id)}>
        {({ rows }) => {
          const row = rows.find((one) => one.creative.id === creative.id);
          if (!row)
            return <p className="text-muted-foreground">It is {creative.state}, and so not ranked.</p>;
          return (
            <Facts
              facts={{
                Verdict: <Label row={row} />,
                Rank: row.rank ? `${row.rank} of ${rows.filter(({ rank }) => rank).length}` : DASH,
                "Two weeks": (
                  <span className="inline-block">
                    <RankLine row={row} worst={worstRank(rows)} />
                  </span>
                ),
                Score: row.score.toFixed(1),
                "Profit per 1,000": describeProfit(row),
                "Chance of best": formatShare(row.chance_of_best),
                "CTR trend": <CtrChange row={row} />,
                Unsubscribes: formatRate(row.unsubscribe_rate),
                "Worth pausing": row.pause_reasons.map((reason) => PAUSE_REASONS[reason]).join(", ") || "No",
              }}
            />
          );
        }}
      </Loaded>
    </Card>
  );
}
