import { useQuery } from "@tanstack/react-query";
import { ChevronsUpDown, ThumbsUp } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { Schemas } from "@/api/client";
import { readQuery, useList } from "@/api/resources";
import { CAMPAIGNS } from "@/features/campaigns/resource";
import { State } from "@/features/creatives/notices";
import { Picture } from "@/features/creatives/picture";
import { CREATIVES, figuresLink } from "@/features/creatives/resource";
import { ActionButtons } from "@/kit/actions/action-buttons";
import { counted, DASH, formatCount, formatRate, formatShare } from "@/kit/format";
import { recordsOf, useChosen } from "@/kit/pickers/choices";
import { Picker } from "@/kit/pickers/picker";
import { ACTIVATE, PAUSE, statusActions } from "@/kit/resource";
import { Empty, Loaded } from "@/kit/states";
import { Badge } from "@/kit/ui/badge";
import { Button, TextLink } from "@/kit/ui/button";
import { Card } from "@/kit/ui/card";
import { useUrlState } from "@/kit/url-state";
import {
  CtrChange,
  Label,
  PAUSE_REASONS,
  ProfitRange,
  RankLine,
  useRanking,
  worstRank,
  type Ranked,
} from "./verdicts";

const ROWS_AT_FIRST = 50;
const SWITCHES = statusActions(CREATIVES, [PAUSE, ACTIVATE]);
const PAUSE_ALL = statusActions(CREATIVES, [
  { ...PAUSE, label: "Pause all", consequence: "Each campaign’s other creatives take their share." },
]);

type Figure = [header: string, help: string, cell: (row: Ranked) => ReactNode];

function RankedTable({ rows, label, mixed }: { rows: Ranked[]; label: string; mixed?: boolean }) {
  const [shown, setShown] = useState(ROWS_AT_FIRST);
  const worst = worstRank(rows);
  const figures: Figure[] = [
    ["Score", "50 is the campaign’s average. It includes the boost", (row) => row.score.toFixed(1)],
    [
      "Profit per 1,000",
      "Impressions, allowing for conversions still to come. The truth is within the bar nine times in ten",
      (row) => <ProfitRange row={row} among={rows} />,
    ],
    [
      "Best",
      "Its chance of being the most profitable active creative",
      (row) => formatShare(row.chance_of_best),
    ],
    ["Shown", "Impressions", (row) => formatCount(row.impressions)],
    ["CTR", "Clicks per impression", (row) => formatRate(row.ctr)],
    [
      "Trend",
      "CTR in the last third of its days on show, against the first third",
      (row) => <CtrChange row={row} />,
    ],
    [
      "Conv.",
      "Conversions. Pending ones count by the campaign’s rate of approval",
      (row) => formatCount(row.conversions),
    ],
    [
      "Unsub.",
      "Per push sent: those who left with this as the campaign’s last push to them",
      (row) => formatRate(row.unsubscribe_rate),
    ],
    ["Rank history", "The last two weeks", (row) => <RankLine row={row} worst={worst} />],
  ];
  return (
    <>
      <div
        tabIndex={0}
        role="group"
        aria-label={`${label}, scrollable`}
        className="relative -mx-4 overflow-x-auto px-2"
      >
        <table aria-label={label} className="w-full text-right whitespace-nowrap tabular-nums">
          <thead>
            <tr className="text-muted-foreground text-xs *:px-2 *:pb-1 *:font-medium">
              {!mixed && <th className="w-0">#</th>}
              <th className="text-left">Creative</th>
              <th className="text-left">Verdict</th>
              {figures.map(([header, help]) => (
                <th key={header} title={help}>
                  {header}
                </th>
              ))}
              <th>
                <span className="sr-only">Actions</span>
              </th>
            </tr>
          </thead>
          <tbody>
            {rows.slice(0, shown).map((row) => (
              <tr key={row.creative.id} className="h-12 border-t *:px-2">
                {!mixed && <td>{row.rank ?? DASH}</td>}
                <td className="text-left normal-nums">
                  <div className="flex max-w-40 items-center gap-2 md:max-w-64">
                    <Picture url={row.creative.icon_url} className="size-7 rounded" />
                    <div className="min-w-0 *:block *:truncate">
                      <TextLink to={figuresLink(row.creative.id)} title={row.creative.name}>
                        {row.creative.name}
                      </TextLink>
                      <span className="text-muted-foreground text-xs">
                        {mixed ? row.creative.campaign_name : row.creative.body}
                      </span>
                    </div>
                  </div>
                </td>
                <td>
                  <div className="flex flex-wrap gap-1 py-1">
                    {!mixed && <Label row={row} />}
                    {row.creative.state !== "active" && <State creative={row.creative} />}
                    {row.pause_reasons
                      .filter((reason) => mixed || reason !== "loser")
                      .map((reason) => (
                        <Badge key={reason} tone="warn">
                          {PAUSE_REASONS[reason]}
                        </Badge>
                      ))}
                  </div>
                </td>
                {figures.map(([header, , cell]) => (
                  <td key={header}>{cell(row)}</td>
                ))}
                <td className="w-0">
                  <ActionButtons size="small" actions={SWITCHES} subject={[row.creative]} />
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {rows.length > shown && (
        <Button className="self-center" onClick={() => setShown(rows.length)}>
          Show all {formatCount(rows.length)}
        </Button>
      )}
    </>
  );
}

export function RankingCard({ campaignId, actions }: { campaignId: string; actions?: ReactNode }) {
  return (
    <Card title="Ranking" actions={actions}>
      <Loaded query={useRanking(campaignId)}>
        {({ rows, first_day, min_impressions }) =>
          rows.length ? (
            <>
              <RankedTable label="Ranked creatives" rows={rows} />
              <p className="text-muted-foreground text-xs">
                Figures since {first_day}, in UTC. A creative is ranked once it has had{" "}
                {counted(min_impressions, "impression")}.
              </p>
            </>
          ) : (
            <Empty title="Nothing to rank">This campaign has no creatives yet.</Empty>
          )
        }
      </Loaded>
    </Card>
  );
}

/** Starts with the campaign that was launched last. */
export function CampaignRanking() {
  const [params, change] = useUrlState();
  const latest = useList("launches", { limit: 1 });
  const id = params.get("campaign_id") ?? latest.data?.items[0]?.campaign_id;
  const [chosen] = useChosen(recordsOf(CAMPAIGNS), id ? [id] : []);
  const picker = (
    <Picker
      label="Campaign"
      align="end"
      choices={recordsOf(CAMPAIGNS)}
      values={id ? [id] : []}
      onChange={([campaign_id]) => change({ campaign_id })}
      trigger={
        <Button icon={ChevronsUpDown} className="max-w-72">
          <span className="truncate">{chosen?.label ?? "Choose a campaign"}</span>
        </Button>
      }
    />
  );
  if (id) return <RankingCard key={id} campaignId={id} actions={picker} />;
  return (
    <Loaded query={latest}>
      {() => (
        <Empty title="Nothing has been launched" action={picker}>
          Creatives are ranked within their campaign.
        </Empty>
      )}
    </Loaded>
  );
}

export function PauseCandidates() {
  const query = useQuery(readQuery<Schemas["PauseCandidates"]>("creative-lab/pause-candidates"));
  const creatives = query.data?.rows.map((row) => row.creative) ?? [];
  return (
    <Card
      title="Worth pausing"
      actions={<ActionButtons size="small" actions={PAUSE_ALL} subject={creatives} />}
    >
      <Loaded query={query}>
        {({ rows, campaigns_checked, campaigns_left_out }) => (
          <>
            {rows.length ? (
              <RankedTable mixed label="Pause candidates" rows={rows} />
            ) : (
              <Empty icon={ThumbsUp} title="Nothing to pause">
                No active creative clearly loses, is worn out or drives people away.
              </Empty>
            )}
            <p className="text-muted-foreground text-xs">
              From {counted(campaigns_checked, "active campaign")} launched in the last two weeks
              {campaigns_left_out > 0 && `; ${campaigns_left_out} more were not checked`}. A campaign’s best
              creative is never listed, and nothing is paused until you say so.
            </p>
          </>
        )}
      </Loaded>
    </Card>
  );
}
