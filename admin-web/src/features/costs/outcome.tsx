/** What stating some costs would change, or why they cannot be stated. */
import type { Schemas } from "@/api/client";
import { messageOf } from "@/api/errors";
import { Amount, Cents } from "@/features/currencies/money";
import { counted, DASH } from "@/kit/format";
import { DIMMED_WHILE_BUSY, Notice } from "@/kit/states";
import { PlainTable } from "@/kit/table/plain-table";
import { cn } from "@/kit/ui/cn";

type CostOutcome = Schemas["CostOutcome"];

interface OutcomeProps {
  outcome?: CostOutcome;
  error: unknown;
  busy: boolean;
  noun: "Line" | "Row";
  skipped?: number[];
}

export function Outcome({ outcome, error, busy, noun, skipped = [] }: OutcomeProps) {
  if (error) return <Notice tone="bad">{messageOf(error)}</Notice>;
  if (!outcome) return null;
  return (
    <section aria-label="Preview" aria-busy={busy} className={cn("space-y-3", DIMMED_WHILE_BUSY)}>
      {outcome.problem_count ? <Problems outcome={outcome} noun={noun} /> : <Changes outcome={outcome} />}
      {skipped.length > 0 && (
        <p className="text-muted-foreground">
          Left out as totals or notes: {skipped.length > 1 ? "lines" : "line"}{" "}
          {skipped.slice(0, 20).join(", ")}
          {skipped.length > 20 && " and more"}.
        </p>
      )}
      {noun === "Line" && outcome.sample.length > 0 && (
        <>
          <h3 className="font-medium">The first rows, as they were read</h3>
          <PlainTable
            label="First rows"
            headers={["Day", "Source", "Subid", "Country", "Campaign", "Cost"]}
            numeric={1}
            rows={outcome.sample.map((row) => [
              row.day,
              ...[row.source_name, row.subid, row.country, row.campaign_name].map((text) => text || DASH),
              <Amount key="cost" amount={row.amount} currency={row.currency} />,
            ])}
          />
        </>
      )}
    </section>
  );
}

function Problems({ outcome, noun }: { outcome: CostOutcome; noun: string }) {
  const lines = new Map<string, number[]>();
  for (const { line, message } of outcome.problems) lines.set(message, [...(lines.get(message) ?? []), line]);
  return (
    <>
      <Notice tone="bad">
        {counted(outcome.problem_count, "problem")}. Nothing is stored while there is one.
      </Notice>
      <ul aria-label="Problems" tabIndex={0} className="max-h-72 divide-y overflow-y-auto rounded-md border">
        {[...lines].map(([message, [first, ...more]]) => (
          <li key={message} className="px-2 py-1.5 wrap-anywhere">
            {!!first && (
              <span className="font-medium">
                {noun} {[first, ...more.slice(0, 4)].join(", ")}
                {more.length > 4 && " and more"}:{" "}
              </span>
            )}
            {message}
          </li>
        ))}
      </ul>
    </>
  );
}

function Changes({ outcome }: { outcome: CostOutcome }) {
  const { days, replaced_days, day_count } = outcome;
  const byAccount = new Set(days.map((day) => day.account)).size > 1;
  return (
    <>
      <p className="text-base font-semibold">
        <Cents amount={outcome.total} /> in {counted(outcome.row_count, "row")}
      </p>
      <Notice tone={replaced_days ? "warn" : "good"}>
        {replaced_days ? (
          <span>
            This replaces <Cents amount={outcome.replaced_total} /> on {counted(replaced_days, "source day")}.
            You can undo it.
          </span>
        ) : (
          "This replaces nothing."
        )}
      </Notice>
      {Number(outcome.other_accounts_total) > 0 && (
        <Notice>
          <span>
            Other traffic accounts have <Cents amount={outcome.other_accounts_total} /> for the same sources
            and days, which stays. If this is the same spend, choose that account.
          </span>
        </Notice>
      )}
      <PlainTable
        label="Changes by day"
        headers={["Day", "Source", "Now", "After"]}
        numeric={2}
        rows={days.map((day) => [
          day.day,
          byAccount && day.account ? `${day.source_name} (${day.account})` : day.source_name,
          <Cents key="now" amount={day.before} />,
          <Cents key="after" amount={day.after} />,
        ])}
      />
      {day_count > days.length && (
        <p className="text-muted-foreground">And {counted(day_count - days.length, "more source day")}.</p>
      )}
    </>
  );
}
