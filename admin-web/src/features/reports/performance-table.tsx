import type { ResourceName, RowOf } from "@/api/resources";
import { ResourceTable, type ResourceTableProps } from "@/kit/table/resource-table";
import { useRange } from "@/kit/time/range";
import { metricColumns, type MetricId, type Metrics } from "./metrics";
import { within } from "./query";

const PHONE_WIDTH = 640;

type Measured = {
  [Name in ResourceName]: `performance/${Name}` extends ResourceName ? Name : never;
}[ResourceName];

interface PerformanceTableProps<Name extends Measured> extends ResourceTableProps<Name> {
  metrics: MetricId[];
  /** What else the column picker offers. Default: every metric. */
  offered?: MetricId[];
  /** Count everything, whatever the console's date range. */
  allTime?: boolean;
}

/** A resource's table with report metrics beside its own columns. The server sorts and totals by them. */
export function PerformanceTable<Name extends Measured>({
  metrics,
  offered,
  allTime,
  ...table
}: PerformanceTableProps<Name>) {
  const range = useRange();
  const figuresOf = (row: RowOf<Name>) => (row as { metrics?: Metrics | null }).metrics;
  // On a phone the figures follow the status, where they are one swipe away.
  const leading = innerWidth < PHONE_WIDTH ? table.columns.findIndex(({ id }) => id === "status") + 1 : 0;
  const columns = table.columns.toSpliced(
    leading || table.columns.length,
    0,
    ...metricColumns(figuresOf, metrics, offered),
  );
  return (
    <ResourceTable
      refreshSeconds={15}
      {...table}
      columns={columns}
      via={{ path: `performance/${table.resource.name}`, query: allTime ? {} : within(range) }}
    />
  );
}
