import type { ReactNode } from "react";
import { DASH } from "../format";
import { cn } from "./cn";

export const SURFACE = "bg-card min-w-0 rounded-lg border shadow-xs";

interface CardProps {
  title: string;
  actions?: ReactNode;
  className?: string;
  children: ReactNode;
}

export function Card({ title, actions, className, children }: CardProps) {
  return (
    <section aria-label={title} className={cn(SURFACE, "flex flex-col gap-3 px-4 pt-3 pb-4", className)}>
      <header className="flex min-h-7 flex-wrap items-center justify-between gap-2">
        <h2 className="font-semibold">{title}</h2>
        {actions}
      </header>
      {children}
    </section>
  );
}

/** Labelled values, one to a line. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }) {
  return (
    <dl className="grid grid-cols-[minmax(6rem,max-content)_minmax(0,1fr)] gap-x-6 gap-y-2">
      {Object.entries(facts).map(([label, value]) => (
        <div key={label} className="contents">
          <dt className="text-muted-foreground">{label}</dt>
          <dd className="wrap-anywhere">{value === "" ? DASH : (value ?? DASH)}</dd>
        </div>
      ))}
    </dl>
  );
}
