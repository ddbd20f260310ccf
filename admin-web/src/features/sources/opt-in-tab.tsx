import { useQuery } from "@tanstack/react-query";
import { download } from "@/api/client";
import { BlockButton, useBlocking } from "@/features/blocklists/row-button";
import { dimension, type ReportRow } from "@/features/reports/dimensions";
import { Funnel } from "@/features/reports/funnel";
import { metricColumns, type MetricId } from "@/features/reports/metrics";
import { reportQuery, within } from "@/features/reports/query";
import { Trends } from "@/features/reports/trends";
import { Empty } from "@/kit/states";
import { DataTable } from "@/kit/table/data-table";
import { useTableState } from "@/kit/table/table-state";
import { useRange } from "@/kit/time/range";
import { Segmented } from "@/kit/ui/segmented";
import { useUrlState } from "@/kit/url-state";
import type { Source } from "./resource";

const BREAKDOWNS = [
  "subid",
  "channel",
  "country",
  "device",
  "browser",
  "token1",
  "token2",
  "token3",
  "token4",
  "token5",
] as const;
const SHOWN: MetricId[] = [
  "visits",
  "unsupported",
  "prompt_shown",
  "permission_accepted",
  "permission_denied",
  "subscribed",
  "opt_in_rate",
  "unsubscribed",
  "unsubscribe_rate",
];

export function OptInTab({ source }: { source: Source }) {
  const scope = { source_id: [source.id] };
  return (
    <>
      <div className="grid grid-cols-1 gap-3 xl:grid-cols-3">
        <Trends
          metrics={["visits", "subscribed", "opt_in_rate", "unsubscribed", "unsubscribe_rate"]}
          scope={scope}
          className="xl:col-span-2"
        />
        <Funnel kind="optIn" scope={scope} />
      </div>
      <Breakdown source={source} />
    </>
  );
}

function Breakdown({ source }: { source: Source }) {
  const range = useRange();
  const [params, change] = useUrlState();
  const by = BREAKDOWNS.find((id) => id === params.get("by")) ?? "subid";
  const { label, text } = dimension(by)!;
  const state = useTableState({
    id: "opt-in",
    columns: [
      { id: by, header: label, cell: (row: ReportRow) => text(row) || "None" },
      ...metricColumns((row: ReportRow) => row, SHOWN, [
        ...SHOWN,
        "unique_subscribed",
        "impressions",
        "clicks",
        "ctr",
      ]),
    ],
    sort: "-visits",
  });
  const selection = { source_id: [source.id], ...within(range), sort: state.sort, group_by: [by] };
  const query = useQuery({
    ...reportQuery({ ...selection, ...state.paging }),
    select: ({ rows, ...rest }) => ({ items: rows, ...rest }),
  });
  const blocking = useBlocking(query.data?.items, { source_id: [source.id] });
  return (
    <DataTable
      label={`Opt-in by ${label.toLowerCase()}`}
      state={state}
      query={query}
      rowId={(row) => row[by] ?? ""}
      rowEnd={blocking.offered ? (row) => <BlockButton row={row} blocking={blocking} /> : undefined}
      tools={
        <Segmented
          label="Break down by"
          options={BREAKDOWNS.map((value) => ({ value, label: dimension(value)!.label }))}
          value={by}
          onChange={(id) => change({ by: id, page: undefined })}
        />
      }
      onExport={() => download("reports/export", selection, `opt-in-${range.from}-to-${range.to}.csv`)}
      empty={<Empty title="No visits in this range">Install the snippet, or choose a longer range.</Empty>}
    />
  );
}
