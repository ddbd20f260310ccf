import { useSettings } from "@/api/settings";
import { DASH } from "@/kit/format";

export const useReportingCurrency = () => useSettings().data?.reporting_currency ?? "";

/** An exact amount, as the API spells it. Without `currency` it is in the reporting currency. */
export function Amount({ amount, currency }: { amount: string | null | undefined; currency?: string }) {
  const reporting = useReportingCurrency();
  if (amount == null) return DASH;
  return (
    <span className="whitespace-nowrap tabular-nums">
      {amount} <span className="text-muted-foreground text-xs">{currency ?? reporting}</span>
    </span>
  );
}
