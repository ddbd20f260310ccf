import type { ReactNode } from "react";
import { messageOf } from "@/api/errors";
import type { Campaign } from "@/features/campaigns/resource";
import { Amount } from "@/features/currencies/money";
import { partnerStatusActions, STATUS_FILTER } from "@/features/supply/partner-fields";
import { formatCount, formatMoney, formatShare } from "@/kit/format";
import { deleteAction } from "@/kit/resource";
import { Notice, Skeleton } from "@/kit/states";
import { columnsFor, type Column } from "@/kit/table/columns";
import { ResourceTable } from "@/kit/table/resource-table";
import { Badge, StatusBadge } from "@/kit/ui/badge";
import { formatLatency, useFigures, type Figures } from "./figures";
import { DSPS, PROTOCOLS, type Dsp } from "./resource";

export const DSP_STATUS_ACTIONS = partnerStatusActions(DSPS, "It is no longer asked for bids.");

const column = columnsFor<Dsp>();
const money = (amount?: string | null) => formatMoney(amount == null ? null : Number(amount));

export function DspsTable({ campaign }: { campaign?: Campaign }) {
  const { data, error, isPending } = useFigures(campaign?.id);
  const of = (dsp: Dsp) => data?.find((figures) => figures.dsp_id === dsp.id);
  const figure = (header: string, cell: (figures?: Figures) => ReactNode, extra?: Partial<Column<Dsp>>) =>
    column.custom(
      "id",
      header,
      (dsp) => (isPending ? <Skeleton className="ml-auto h-3 w-8" /> : cell(of(dsp))),
      {
        id: header,
        numeric: true,
        sortable: false,
        exports: [],
        ...extra,
      },
    );
  const columns = [
    column.link("name", "DSP", DSPS.link),
    column.custom("status", "Status", (dsp) =>
      dsp.status === "active" && of(dsp)?.is_resting ? (
        <Badge tone="bad">Failing</Badge>
      ) : (
        <StatusBadge status={dsp.status} />
      ),
    ),
    column.custom("pricing", "Pays", (dsp) => dsp.pricing.toUpperCase()),
    column.custom("protocol", "Protocol", (dsp) => PROTOCOLS[dsp.protocol], { hidden: true }),
    column.custom("floor", "Floor", (dsp) => <Amount amount={dsp.floor} currency={dsp.currency} />, {
      hidden: true,
    }),
    column.count("campaign_count", "Campaigns", { hidden: true }),
    figure("Requests", (it) => formatCount(it?.requests)),
    figure("Bids", (it) => formatCount(it?.bids)),
    figure("Wins", (it) => formatCount(it?.wins)),
    figure("Win rate", (it) => formatShare(it?.win_rate), { help: "Wins per bid" }),
    figure("Failed", (it) => formatShare(it && it.failures / it.requests), { help: "Timeouts and errors" }),
    figure("Latency", (it) => formatLatency(it?.median_ms), {
      help: "The median of answers that came in time",
    }),
    figure("p95", (it) => formatLatency(it?.p95_ms)),
    figure("Shown", (it) => formatCount(it?.impressions)),
    figure("Clicks", (it) => formatCount(it?.clicks)),
    figure("Revenue", (it) => money(it?.revenue)),
    figure("eCPM", (it) => money(it?.ecpm), { help: "Revenue per 1,000 impressions" }),
  ];
  return (
    <>
      {error && <Notice tone="warn">The figures are not up to date. {messageOf(error)}</Notice>}
      <ResourceTable
        resource={DSPS}
        columns={columns}
        sort="name"
        scope={campaign && { id: campaign.dsp_config_ids }}
        filters={[STATUS_FILTER]}
        exportable={false}
        rowActions={
          campaign ? [] : [deleteAction(DSPS, "Its past revenue stays in the reports, without its name.")]
        }
        bulkActions={campaign ? [] : DSP_STATUS_ACTIONS}
        empty="A DSP bids on each push at the moment it is shown. Add one, then choose it in a campaign of the type DSP."
      />
    </>
  );
}
