import { useState, type ReactNode } from "react";
import { formatCompact } from "../format";
import { cn } from "../ui/cn";

export interface Slot {
  tick: string;
  /** Bars side by side, each a stack of amounts with a background class. */
  bars: { amount: number; className: string }[][];
  /** Shown while the pointer is over the slot. */
  details: ReactNode;
}

const MOST_TICKS = 7;

/** 1, 2 or 5 times a power of ten, so that about four steps reach `span`. */
function stepFor(span: number) {
  const power = 10 ** Math.floor(Math.log10(span / 4));
  return power * ([1, 2, 5].find((times) => times * power * 4 >= span) ?? 10);
}

/** Fills its parent. It needs no chart library, which keeps the home screen's scripts small. */
export function BarChart({ label, slots }: { label: string; slots: Slot[] }) {
  const [pointedAt, point] = useState<number>();
  const sumOf = (stack: Slot["bars"][number]) => stack.reduce((sum, { amount }) => sum + amount, 0);
  const sums = slots.flatMap(({ bars }) => bars.map(sumOf));
  const [least, most] = [Math.min(0, ...sums), Math.max(0, ...sums)];
  const step = stepFor(most - least || 1);
  const [low, high] = [Math.floor(least / step), Math.max(1, Math.ceil(most / step))];
  const percent = (amount: number) => `${(100 * amount) / ((high - low) * step)}%`;
  const every = Math.ceil(slots.length / MOST_TICKS);
  return (
    <div role="img" aria-label={label} className="text-muted-foreground h-full pt-2 pb-5 pl-10 text-[11px]">
      <div className="relative flex h-full" onPointerLeave={() => point(undefined)}>
        {Array.from({ length: high - low + 1 }, (_, n) => (
          <div key={n} className="absolute inset-x-0 border-t" style={{ bottom: percent(n * step) }}>
            <span className="absolute right-full mr-2 -translate-y-1/2">
              {formatCompact((low + n) * step)}
            </span>
          </div>
        ))}
        {slots.map(({ tick, bars }, index) => (
          <div
            key={index}
            onPointerEnter={() => point(index)}
            className={cn(
              "relative flex min-w-0 flex-1 justify-center",
              index === pointedAt && "bg-muted/60",
            )}
          >
            {bars.map((stack, place) => (
              <div key={place} className="relative w-[36%] max-w-8">
                <div
                  className="absolute inset-x-0 flex flex-col-reverse overflow-hidden rounded-t-xs"
                  style={{
                    bottom: percent(Math.min(0, sumOf(stack)) - low * step),
                    height: percent(Math.abs(sumOf(stack))),
                  }}
                >
                  {stack.map(({ amount, className }) => (
                    <div
                      key={className}
                      className={className}
                      style={{ flexGrow: (100 * amount) / sumOf(stack) || 0 }}
                    />
                  ))}
                </div>
              </div>
            ))}
            {index % every === 0 && (
              <span className="absolute top-full mt-0.5 whitespace-nowrap">{tick}</span>
            )}
          </div>
        ))}
        {pointedAt !== undefined && (
          <div
            className={cn(
              "bg-card text-foreground pointer-events-none absolute top-0 rounded-md border px-2.5 py-1.5 text-xs shadow-lg",
              pointedAt < slots.length / 2 ? "right-0" : "left-0",
            )}
          >
            {slots[pointedAt]?.details}
          </div>
        )}
      </div>
    </div>
  );
}
