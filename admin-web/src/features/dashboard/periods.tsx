import { Change } from "@/features/reports/change";
import { Figure, metric, withMarks, type MetricId } from "@/features/reports/metrics";
import { earlierPart, useReport } from "@/features/reports/query";
import { PRESETS, useRange } from "@/kit/time/range";
import { SURFACE } from "@/kit/ui/card";
import { cn } from "@/kit/ui/cn";

const FIGURES: MetricId[] = ["cost", "revenue", "profit", "roi"];
const SHOWN = PRESETS.filter(({ key }) => ["today", "yesterday", "7d"].includes(key));

/** Each is also the button that makes its days the range of everything below. */
export function Periods() {
  return (
    <div className="grid grid-cols-1 gap-3 md:grid-cols-3">
      {SHOWN.map((preset) => (
        <Period key={preset.key} preset={preset} />
      ))}
    </div>
  );
}

function Period({ preset: { key, label, days } }: { preset: (typeof PRESETS)[number] }) {
  const { today, timezone, choose, key: chosen } = useRange();
  const asked = { timezone, metrics: withMarks([...FIGURES, "publisher_earnings"]) };
  const { data, isLoading } = useReport({ ...asked, ...days(today) });
  const earlier = useReport({ ...asked, ...earlierPart(days(today), today) });
  return (
    <section
      aria-label={label}
      aria-busy={isLoading}
      className={cn(
        SURFACE,
        "@container relative px-4 py-3",
        key === chosen ? "border-primary" : "hover:border-input",
      )}
    >
      <h2 className="flex flex-wrap items-baseline justify-between gap-x-2 font-semibold">
        <button
          type="button"
          aria-pressed={key === chosen}
          className="after:absolute after:inset-0"
          onClick={() => choose(key)}
        >
          {label}
        </button>
        {!!Number(data?.totals.publisher_earnings ?? 0) && (
          <span className="text-muted-foreground text-xs font-normal">
            Publishers earned <Figure figures={data?.totals} id="publisher_earnings" />
          </span>
        )}
      </h2>
      <dl className="mt-1.5 flex flex-wrap justify-between gap-x-3 gap-y-1">
        {FIGURES.map((id) => (
          <div key={id} className="@max-2xs:basis-2/5">
            <dt className="text-muted-foreground text-xs">{metric(id).label}</dt>
            <dd className="text-base/6 font-semibold tracking-tight tabular-nums 2xl:text-xl/8">
              <Figure figures={data?.totals} id={id} />
            </dd>
            <dd>
              <Change id={id} now={data?.totals} then={earlier.data?.totals} />
            </dd>
          </div>
        ))}
      </dl>
    </section>
  );
}
