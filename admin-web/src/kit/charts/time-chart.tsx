import { Area, AreaChart, CartesianGrid, ResponsiveContainer, Tooltip, XAxis, YAxis } from "recharts";

export interface Point {
  /** On the axis. */
  tick: string;
  /** One for each series. Null leaves a gap. */
  values: (number | null)[];
  /** What the tooltip calls each value. */
  captions: string[];
}

export interface TimeChartProps {
  label: string;
  points: Point[];
  /** A reference series, such as an earlier period, is dashed and grey. */
  series: { name: string; reference?: boolean }[];
  format: (amount: number | null) => string;
  formatTick?: (amount: number) => string;
}

const GREY = "var(--color-muted-foreground)";
const AXIS = { tickLine: false, axisLine: false, tick: { fill: GREY, fontSize: 11 } };

/** Fills its parent. Import it lazily: the chart library is as large as the rest of a screen. */
export default function TimeChart({ label, points, series, format, formatTick = format }: TimeChartProps) {
  const colour = (index: number) => (series[index]?.reference ? GREY : `var(--chart-${(index % 4) + 1})`);
  return (
    <ResponsiveContainer initialDimension={{ width: 300, height: 200 }}>
      <AreaChart data={points} aria-label={label} margin={{ top: 8, right: 12, bottom: 0, left: 0 }}>
        <CartesianGrid vertical={false} syncWithTicks stroke="var(--color-border)" />
        <XAxis
          {...AXIS}
          tickFormatter={(index: number) => points[index]?.tick ?? ""}
          minTickGap={28}
          tickMargin={6}
          height={24}
          interval="preserveStartEnd"
        />
        <YAxis
          {...AXIS}
          width={48}
          niceTicks="none"
          domain={([least, most]) => [Math.min(0, least), most > 0 ? most * 1.05 : 1]}
          tickFormatter={(amount: number) => formatTick(amount)}
        />
        <Tooltip
          isAnimationActive={false}
          cursor={{ stroke: "var(--color-input)" }}
          content={({ activeIndex }) => {
            const point = activeIndex == null ? undefined : points[Number(activeIndex)];
            return (
              <div className="bg-card space-y-0.5 rounded-md border px-2.5 py-1.5 text-xs shadow-lg">
                {point?.values.map((value, index) => (
                  <p key={index} className="flex items-center gap-2">
                    <span className="size-2 rounded-full" style={{ background: colour(index) }} />
                    <span className="text-muted-foreground mr-auto">{point.captions[index]}</span>
                    <span className="font-semibold tabular-nums">{format(value)}</span>
                  </p>
                ))}
              </div>
            );
          }}
        />
        {series.map(({ name, reference }, index) => (
          <Area
            key={name}
            name={name}
            dataKey={(point: Point) => point.values[index]}
            isAnimationActive={false}
            stroke={colour(index)}
            strokeWidth={reference ? 1 : 2}
            strokeDasharray={reference ? "4 4" : undefined}
            fill={colour(index)}
            fillOpacity={reference ? 0 : 0.08}
            dot={!reference && points.length <= 48 && { r: 2, fillOpacity: 1, strokeWidth: 1 }}
          />
        ))}
      </AreaChart>
    </ResponsiveContainer>
  );
}
