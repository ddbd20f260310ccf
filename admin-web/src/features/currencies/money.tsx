import { useSettings } from "@/api/settings";
import { DASH, formatMoney } from "@/kit/format";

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

/** To the cent, with the exact amount on hover. */
export function Cents({ amount, currency }: { amount: string | null | undefined; currency?: string }) {
  const shown = amount == null ? null : formatMoney(Number(amount));
  return (
    <span title={amount ?? undefined}>
      <Amount amount={shown} currency={currency} />
    </span>
  );
}

/** An amount for each currency. */
export function Sums({ amounts }: { amounts: Record<string, string> }) {
  return (
    <span className="space-x-2">
      {Object.entries(amounts).map(([code, amount]) => (
        <Cents key={code} amount={amount} currency={code} />
      ))}
    </span>
  );
}
