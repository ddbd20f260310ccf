/** What the ranking says of one creative, as tables and cards show it. */
import { useQuery } from "@tanstack/react-query";
import type { Schemas } from "@/api/client";
import { readQuery } from "@/api/resources";
import { DASH, formatMoney, formatShare } from "@/kit/format";
import { Badge, type Tone } from "@/kit/ui/badge";

export type Ranked = Schemas["RankedCreative"];

export const useRanking = (campaignId: string) =>
  useQuery({
    ...readQuery<Schemas["CreativeRanking"]>(`campaigns/${campaignId}/creative-ranking`),
    refetchInterval: 60_000,
  });

const LABELS: Record<Ranked["label"], [text: string, tone: Tone, meaning: string]> = {
  winner: ["Winner", "good", "At least 95% likely to earn more than the others do on average"],
  loser: ["Loser", "bad", "At least 95% likely to earn less than the others do on average"],
  undecided: ["Undecided", "neutral", "Not clearly better or worse than the others"],
  on_test: ["On test", "info", "It has had too few impressions to be ranked"],
};

export const PAUSE_REASONS: Record<Ranked["pause_reasons"][number], string> = {
  loser: "Earns clearly less",
  fatigue: "Worn out",
  unsubscribes: "Drives people away",
};

export function Label({ row }: { row: Ranked }) {
  const [text, tone, meaning] = LABELS[row.label];
  return (
    <span title={meaning} className="flex">
      <Badge tone={tone}>{text}</Badge>
    </span>
  );
}

export function CtrChange({ row }: { row: Ranked }) {
  if (row.ctr_change === null) return DASH;
  return (
    <span className={row.fatigued ? "text-bad font-medium" : undefined}>
      {row.ctr_change > 0 && "+"}
      {formatShare(row.ctr_change)}
    </span>
  );
}

export const describeProfit = ({ profit_per_thousand: it }: Ranked) =>
  it ? `${formatMoney(it.likely)} (${formatMoney(it.low)} to ${formatMoney(it.high)})` : DASH;

/** A bar from the low estimate to the high one, on the scale that all of `among` share. */
export function ProfitRange({ row, among }: { row: Ranked; among: Ranked[] }) {
  const own = row.profit_per_thousand;
  if (!own) return DASH;
  const ends = among.flatMap(({ profit_per_thousand: it }) => (it ? [it.low, it.high] : []));
  const [least, most] = [Math.min(0, ...ends), Math.max(0, ...ends)];
  const at = (amount: number) => (100 * (amount - least)) / (most - least || 1);
  return (
    <span title={describeProfit(row)} className="flex items-center justify-end gap-2">
      {formatMoney(own.likely)}
      <span role="img" aria-label={describeProfit(row)} className="relative h-3 w-24 *:absolute">
        <span className="bg-border inset-y-0 w-px" style={{ left: `${at(0)}%` }} />
        <span
          className="bg-link/35 inset-y-0.75 rounded-full"
          style={{ left: `${at(own.low)}%`, right: `${100 - at(own.high)}%` }}
        />
        <span className="bg-link inset-y-0 w-0.5" style={{ left: `${at(own.likely)}%` }} />
      </span>
    </span>
  );
}

/** Its rank day by day, with the first at the top. */
export function RankLine({ row: { history }, worst }: { row: Ranked; worst: number }) {
  if (history.length < 2) return DASH;
  const text = history.map(({ day, rank, score }) => `${day}: rank ${rank}, score ${score}`).join("\n");
  const points = history.map(
    ({ rank }, index) =>
      `${(72 * index) / (history.length - 1)},${2 + (16 * (rank - 1)) / Math.max(worst - 1, 1)}`,
  );
  return (
    <svg role="img" viewBox="0 0 72 20" className="stroke-link ml-auto h-5 w-18 fill-none">
      <title>{text}</title>
      <polyline points={points.join(" ")} strokeWidth={1.5} strokeLinejoin="round" />
    </svg>
  );
}

export const worstRank = (rows: Ranked[]) =>
  Math.max(1, ...rows.flatMap(({ history }) => history.map(({ rank }) => rank)));
