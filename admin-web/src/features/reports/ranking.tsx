import { useState } from "react";
import { BlockButton, useBlocking } from "@/features/blocklists/row-button";
import { Loaded } from "@/kit/states";
import { useRange } from "@/kit/time/range";
import { TextLink } from "@/kit/ui/button";
import { Card } from "@/kit/ui/card";
import { Segmented } from "@/kit/ui/segmented";
import { dimension, type DimensionId } from "./dimensions";
import { amountOf, Figure, metric, withMarks, type MetricId } from "./metrics";
import { reportLink, useReport, within, type Scope } from "./query";

const ROWS = 6;

interface RankingProps {
  title: string;
  /** The user chooses among several. */
  by: [DimensionId, ...DimensionId[]];
  /** Ranked by the first. */
  metrics: [MetricId, ...MetricId[]];
  scope?: Scope;
  /** Default: the console's date range. */
  range?: { key: string; from: string; to: string; timezone: string };
}

export function Ranking({ title, by, metrics, scope, range: givenRange }: RankingProps) {
  const consoleRange = useRange();
  const range = givenRange ?? consoleRange;
  const [chosen, choose] = useState(by[0]);
  const [lead] = metrics;
  const sort = `-${lead}`;
  const asked = { group_by: [chosen], metrics: withMarks(metrics), sort, limit: ROWS };
  const report = useReport({ ...scope, ...within(range), ...asked });
  const blocking = useBlocking(report.data?.rows, scope);
  const { label, key, text, link } = dimension(chosen)!;
  const options = by.map((value) => ({ value, label: dimension(value)!.label }));
  return (
    <Card
      title={title}
      actions={
        by.length > 1 && (
          <Segmented label={`${title}: by`} options={options} value={chosen} onChange={choose} />
        )
      }
    >
      <Loaded query={report}>
        {({ rows: ranked }) => {
          // Subscriptions have no campaign, and would show as a row of zeros.
          const rows = ranked.filter((row) => key in row && metrics.some((id) => amountOf(row, id)));
          if (!rows.length && !report.isPlaceholderData)
            return <p className="text-muted-foreground m-auto py-8">Nothing in this range.</p>;
          return (
            <table aria-label={title} className="w-full tabular-nums">
              <thead>
                <tr className="text-muted-foreground text-right text-xs *:pb-1 *:font-medium">
                  <th className="text-left">{label}</th>
                  {metrics.map((id) => (
                    <th key={id} className="pl-3">
                      {metric(id).label}
                    </th>
                  ))}
                  {blocking.offered && <td />}
                </tr>
              </thead>
              <tbody>
                {rows.map((row) => (
                  <tr key={JSON.stringify(row[key])} className="h-8 text-right">
                    <td className="relative w-full max-w-0 text-left normal-nums">
                      <div
                        className="bg-accent absolute inset-y-0.5 left-0 rounded"
                        style={{
                          width: `${(100 * Math.max(0, amountOf(row, lead) ?? 0)) / (amountOf(rows[0], lead) || 1)}%`,
                        }}
                      />
                      <p title={text(row)} className="relative truncate px-2">
                        {link && text(row) ? (
                          <TextLink to={link(row)}>{text(row)}</TextLink>
                        ) : (
                          text(row) || "None"
                        )}
                      </p>
                    </td>
                    {metrics.map((id) => (
                      <td key={id} className="pl-3">
                        <Figure figures={row} id={id} />
                      </td>
                    ))}
                    {blocking.offered && (
                      <td className="pl-1">
                        <BlockButton row={row} blocking={blocking} />
                      </td>
                    )}
                  </tr>
                ))}
              </tbody>
            </table>
          );
        }}
      </Loaded>
      <TextLink
        to={reportLink(range, { ...(scope as object), group_by: chosen, sort })}
        className="text-link mt-auto self-start text-xs font-medium"
      >
        Full report by {label.toLowerCase()}
      </TextLink>
    </Card>
  );
}
