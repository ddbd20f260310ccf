import { useState } from "react";
import { amountOf, formatMetric, metric } from "@/features/reports/metrics";
import { useReport, within } from "@/features/reports/query";
import { WEEKDAYS } from "@/features/schedules/timing";
import { counted, humanize } from "@/kit/format";
import { Loaded } from "@/kit/states";
import { useRange } from "@/kit/time/range";
import { Card } from "@/kit/ui/card";
import { Segmented } from "@/kit/ui/segmented";
import { formatHour, HOURS } from "./hours";

const SHOWN = ["ctr", "clicks", "impressions"] as const;
// A rate from fewer would set the scale by chance.
const LEAST_IMPRESSIONS = 30;

const shade = (share: number) => `color-mix(in oklab, var(--chart-1) ${12 + 88 * share}%, var(--color-card))`;

export function HeatMap({ campaignId }: { campaignId: string }) {
  const [id, setId] = useState<(typeof SHOWN)[number]>("ctr");
  const range = useRange();
  const query = useReport({
    campaign_id: [campaignId],
    group_by: ["weekday", "hour_of_day"],
    metrics: [...SHOWN],
    ...within(range),
  });
  const options = SHOWN.map((value) => ({ value, label: metric(value).label }));
  return (
    <Card
      title="Engagement by weekday and hour"
      actions={<Segmented label="Figure" options={options} value={id} onChange={setId} />}
    >
      <Loaded query={query}>
        {({ rows }) => {
          const counting = rows.filter((row) =>
            id === "ctr" ? (row.impressions ?? 0) >= LEAST_IMPRESSIONS : row[id],
          );
          const most = Math.max(0, ...counting.map((row) => amountOf(row, id) ?? 0));
          const cell = (day: string, weekday: number, hour: number) => {
            const row = rows.find((it) => it.weekday === weekday && it.hour_of_day === hour);
            const counts = `${counted(row?.clicks ?? 0, "click")}, ${counted(row?.impressions ?? 0, "impression")}`;
            const said = `${day} ${formatHour(hour)}: ${counts}, CTR ${formatMetric(row, "ctr")}`;
            const background =
              row && counting.includes(row) ? shade((amountOf(row, id) ?? 0) / (most || 1)) : undefined;
            return (
              <td
                key={hour}
                title={said}
                aria-label={said}
                className="bg-muted h-6 rounded-xs"
                style={{ background }}
              />
            );
          };
          return (
            <>
              <table className="text-muted-foreground w-full table-fixed border-separate border-spacing-px text-xs [&_th]:text-left [&_th]:font-normal">
                <thead>
                  <tr>
                    <td className="w-8" />
                    {[0, 6, 12, 18].map((hour) => (
                      <th key={hour} colSpan={6}>
                        {formatHour(hour)}
                      </th>
                    ))}
                  </tr>
                </thead>
                <tbody>
                  {WEEKDAYS.map(humanize).map((day, index) => (
                    <tr key={day}>
                      <th scope="row">{day}</th>
                      {HOURS.map((hour) => cell(day, index + 1, hour))}
                    </tr>
                  ))}
                </tbody>
              </table>
              <p className="text-muted-foreground flex flex-wrap items-center gap-x-2 text-xs">
                <span className="mr-auto">
                  Hours in {range.timezone}.
                  {id === "ctr" && ` Grey has under ${LEAST_IMPRESSIONS} impressions.`}
                </span>
                {most > 0 && (
                  <span className="flex items-center gap-2">
                    0
                    <span
                      className="h-2 w-16 rounded-full"
                      style={{ background: `linear-gradient(to right, ${shade(0)}, ${shade(1)})` }}
                    />
                    {metric(id).format(most)}
                  </span>
                )}
              </p>
            </>
          );
        }}
      </Loaded>
    </Card>
  );
}
