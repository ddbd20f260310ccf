import { Figure, type MetricId } from "@/features/reports/metrics";
import { counted, DASH, formatCount, formatMoney, formatPrice, formatShare } from "@/kit/format";
import type { Column } from "@/kit/table/columns";
import { cn } from "@/kit/ui/cn";
import { numberOf, type CohortDay, type CohortRow, type CohortTotals } from "./query";

/** What the heat map can show for each day. */
export const HEATS = [
  { value: "ltv", label: "LTV", help: "Revenue per subscriber", format: formatPrice },
  { value: "revenue", label: "Revenue", help: "Revenue", format: formatMoney },
  { value: "worth", label: "Bid", help: "The bid per subscriber that breaks even", format: formatPrice },
  { value: "roi", label: "ROI", help: "Profit per spend", format: formatShare },
  { value: "unsubscribe_rate", label: "Unsubscribed", help: "The share that has left", format: formatShare },
] as const;

export type Heat = (typeof HEATS)[number];

/** Text stays readable on this much colour, in both themes. */
const MOST_COLOUR_PERCENT = 42;

type Show = (figures: CohortTotals) => React.ReactNode;

const column = (
  id: string,
  header: string,
  help: string,
  show: Show,
  more?: Partial<Column<CohortRow>>,
): Column<CohortRow> => ({
  id,
  header,
  help,
  numeric: true,
  cell: show,
  total: (totals) => show(totals as CohortTotals),
  ...more,
});

const figure = (id: MetricId) => (figures: CohortTotals) => <Figure figures={figures} id={id} />;

/** One lucky conversion among so few of a row's subscribers would look like a reason to bid more. */
const isThin = (day: CohortDay, row: CohortTotals) => day.subscribers < row.subscribers / 10;

function dayColumn(day: number, index: number, { value: name, help, format }: Heat, hottest: number) {
  function show(figures: CohortTotals) {
    const reached = figures.days[index];
    if (!reached) return null;
    const amount = numberOf(reached[name]) ?? 0;
    const bad = name === "unsubscribe_rate" || amount < 0;
    const colour = bad ? "--color-bad" : name === "roi" ? "--color-good" : "--chart-1";
    // A loss ends at 100%, whatever the largest gain is.
    const strength = Math.min(1, Math.abs(amount) / (amount < 0 ? 1 : hottest || 1));
    const whose = counted(reached.subscribers, "subscriber");
    const thin = isThin(reached, figures);
    return (
      <div
        title={
          reached.running
            ? `So far: day ${day} is not over for these ${whose}`
            : `Of the ${whose} who have finished day ${day}`
        }
        className={cn(
          "-m-1 min-w-14 rounded-sm p-1",
          reached.running && "italic",
          thin && "text-muted-foreground",
        )}
        style={{
          background: `color-mix(in oklab, var(${colour}) ${thin ? 0 : strength * MOST_COLOUR_PERCENT}%, transparent)`,
        }}
      >
        {format(numberOf(reached[name]))}
      </div>
    );
  }
  // The id leaves the figure out, so that the choice of columns and the order outlast a change of it.
  return column(`day_${day}`, `Day ${day}`, `${help}, up to the end of day ${day}`, show, {
    exports: [`${name}_day_${day}`],
  });
}

/** Those after day 30 are off until the user chooses them. */
export const DAYS = [0, 1, 3, 7, 14, 30, 60, 90];

export function cohortColumns(heat: Heat, rows: CohortRow[] = []): Column<CohortRow>[] {
  const hottest = Math.max(
    0,
    ...rows.flatMap((row) => row.days.map((day) => (day && !isThin(day, row) ? Number(day[heat.value]) : 0))),
  );
  const hidden = { hidden: true };
  return [
    column("subscribers", "Subscribers", "First subscriptions", ({ subscribers }) =>
      formatCount(subscribers),
    ),
    column("cost", "Spend", "The traffic cost of the subscription dates", figure("cost"), hidden),
    column("cost_per_subscriber", "Cost each", "Spend per subscriber", figure("cost_per_subscriber")),
    ...DAYS.map((day, index) => ({ ...dayColumn(day, index, heat, hottest), hidden: day > 30 })),
    column("revenue", "Revenue", "From the subscription until now", figure("revenue"), hidden),
    column("publisher_earnings", "Publisher earnings", "Until now", figure("publisher_earnings"), hidden),
    column("ltv", "LTV", "Revenue per subscriber until now", ({ ltv }) => formatPrice(numberOf(ltv)), hidden),
    column(
      "worth",
      "Worth so far",
      "Revenue less publisher earnings, per subscriber: the bid that has broken even by now",
      ({ worth }) => formatPrice(numberOf(worth)),
    ),
    column("profit", "Profit", "Until now", figure("profit")),
    column("roi", "ROI", "Profit per spend, until now", figure("roi")),
    column(
      "unsubscribe_rate",
      "Unsubscribed",
      "The share that has left by now",
      (row) => formatShare(row.unsubscribe_rate),
      hidden,
    ),
    column("payback_day", "Payback", "The first day without a loss", paybackOf, { sortable: false }),
  ];
}

export const paybackOf = ({ payback_day, cost }: CohortTotals) =>
  payback_day !== null ? `Day ${payback_day}` : Number(cost) > 0 ? "Not yet" : DASH;
