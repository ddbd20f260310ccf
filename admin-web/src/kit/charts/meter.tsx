import { cn } from "../ui/cn";

interface MeterProps {
  /** Fractions of the whole bar, side by side, each with a background class. */
  parts: { share: number; className: string; title?: string }[];
  className?: string;
}

/** Decorates figures that are also written out. */
export function Meter({ parts, className }: MeterProps) {
  return (
    <div aria-hidden className={cn("bg-muted flex h-2 overflow-hidden rounded-full", className)}>
      {parts.map((part, index) => (
        <div
          key={index}
          title={part.title}
          className={cn("motion-safe:transition-[width]", part.share > 0 && "min-w-0.5", part.className)}
          style={{ width: `${100 * (part.share || 0)}%` }}
        />
      ))}
    </div>
  );
}
