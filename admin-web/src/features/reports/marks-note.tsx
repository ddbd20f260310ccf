import { amountOf, type Figures } from "./metrics";

/** Explains the marks that `Figure` puts on `rows`, if it puts any. */
export function MarksNote({ rows = [], children }: { rows?: Figures[]; children?: string | false }) {
  const spread = rows.some((row) => amountOf(row, "spread_cost"));
  const unallocated = rows.some((row) => amountOf(row, "unallocated_cost"));
  if (!spread && !unallocated) return null;
  return (
    <p className="text-muted-foreground text-xs">
      {spread &&
        "≈ Spend was not stated for this row, so it has a share by subscribers gained or pushes sent. "}
      {spread && children}
      {unallocated && "* Includes unallocated spend, which had no subscribers or sends to be shared over."}
    </p>
  );
}
