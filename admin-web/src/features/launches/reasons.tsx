import { amountOf, formatMetric, metric, type MetricId } from "@/features/reports/metrics";
import { useReport } from "@/features/reports/query";
import { DASH } from "@/kit/format";
import { Card } from "@/kit/ui/card";
import { reasonLabel, reasonMeaning } from "./reason-texts";
import type { Launch } from "./resource";

const COUNTS: MetricId[] = ["skipped", "fail", "unknown", "retries"];

/** Shows nothing for a launch that went without a hitch. */
export function Reasons({ launch }: { launch: Launch }) {
  const report = useReport({ launch_id: [launch.id], group_by: ["reason"], sort: "-skipped" });
  const rows = report.data?.rows.filter((row) => row.reason) ?? [];
  const counts = COUNTS.filter((id) => rows.some((row) => amountOf(row, id)));
  if (!rows.length) return null;
  return (
    <Card title="Why pushes were skipped, failed or retried">
      <table className="w-full">
        <thead>
          <tr className="text-muted-foreground text-right text-xs *:pb-1 *:font-medium">
            <th className="w-full text-left">Reason</th>
            {counts.map((id) => (
              <th key={id} className="pl-3 md:pl-8">
                {metric(id).label}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={row.reason} className="border-t align-top *:py-1.5">
              <td>
                <span className="mr-3 font-medium">{reasonLabel(String(row.reason))}</span>{" "}
                <span className="text-muted-foreground text-xs max-md:block">
                  {reasonMeaning(String(row.reason))}
                </span>
              </td>
              {counts.map((id) => (
                <td key={id} className="pl-3 text-right tabular-nums">
                  {amountOf(row, id) ? formatMetric(row, id) : DASH}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Card>
  );
}
