import { ArrowDownRight, ArrowUpRight } from "lucide-react";
import { DASH, formatShare } from "@/kit/format";
import { cn } from "@/kit/ui/cn";
import { amountOf, formatMetric, metric, type Figures, type MetricId } from "./metrics";

interface ChangeProps {
  id: MetricId;
  now: Figures;
  then: Figures;
}

/** How a metric differs from the period before. */
export function Change({ id, now, then }: ChangeProps) {
  const [amount, earlier] = [amountOf(now, id), amountOf(then, id)];
  const quiet = "text-muted-foreground block text-xs font-normal";
  if (amount === null || earlier === null) return <span className={quiet}>{DASH}</span>;
  if (amount === earlier) return <span className={quiet}>{amount ? "No change" : DASH}</span>;
  const { lowerIsBetter, signed, format } = metric(id);
  const rose = amount > earlier;
  const Arrow = rose ? ArrowUpRight : ArrowDownRight;
  const gap = Math.abs(amount - earlier);
  // A percentage says nothing of a figure that can cross zero, or that starts from it.
  const size =
    signed || !earlier
      ? format(gap)
      : gap / earlier < 10
        ? formatShare(gap / Math.abs(earlier))
        : "Over 999%";
  // More spend is neither good nor bad until profit says so.
  const tone = id === "cost" ? "text-muted-foreground" : rose !== !!lowerIsBetter ? "text-good" : "text-bad";
  return (
    <span
      title={`Before: ${formatMetric(then, id)}`}
      className={cn("block text-xs font-medium tabular-nums", tone)}
    >
      <Arrow className="mr-0.5 inline size-3.5 align-text-bottom" />
      <span className="sr-only">{rose ? "up" : "down"}</span>
      {id === "roi" ? size.replace("%", " pts") : size}
    </span>
  );
}
