import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { download, type Schemas } from "@/api/client";
import { readQuery } from "@/api/resources";
import { CAMPAIGNS } from "@/features/campaigns/resource";
import { Amount } from "@/features/currencies/money";
import { CONFIGS } from "@/features/postback-configs/resource";
import { SOURCES } from "@/features/sources/resource";
import { ActionButtons } from "@/kit/actions/action-buttons";
import { DASH, formatCount, humanize } from "@/kit/format";
import { ANY_TEXT, oneOf, recordsOf } from "@/kit/pickers/choices";
import { Empty } from "@/kit/states";
import { columnsFor } from "@/kit/table/columns";
import { DataTable } from "@/kit/table/data-table";
import { useTableState, type Filter } from "@/kit/table/table-state";
import { Time } from "@/kit/time/zone";
import { TONES } from "@/kit/ui/badge";
import { TextLink } from "@/kit/ui/button";
import { cn } from "@/kit/ui/cn";
import { useUrlState } from "@/kit/url-state";
import { REPROCESS, REPROCESS_MATCHING } from "./actions";
import { PostbackPanel } from "./panel";
import { OutcomeBadge, toneOf } from "./reading";
import { openLink, POSTBACKS, type Postback, type Selection } from "./resource";

const REFRESH_MS = 3000;
const FIXED = { sortable: false } as const;
const HIDDEN = { ...FIXED, hidden: true };

const column = columnsFor<Postback>();
const COLUMNS = [
  column.custom(
    "created_at",
    "Received",
    (row) => (
      <TextLink to={openLink(row.id)} className="text-link">
        <Time at={row.created_at} seconds />
      </TextLink>
    ),
    { newestFirst: true },
  ),
  column.custom("outcome", "Outcome", (row) => <OutcomeBadge postback={row} />, {
    ...FIXED,
    exports: ["outcome", "test"],
  }),
  column.custom("status", "Status", (row) => humanize(row.status ?? "") || DASH, FIXED),
  column.custom("payout", "Payout", (row) => <Amount amount={row.payout} currency={row.currency} />, {
    ...FIXED,
    numeric: true,
    exports: ["payout", "currency"],
  }),
  column.custom("value", "Converted", (row) => <Amount amount={row.value} />, { ...HIDDEN, numeric: true }),
  column.custom(
    "reason",
    "Reason",
    (row) => <span title={row.explanation}>{humanize(row.reason) || DASH}</span>,
    FIXED,
  ),
  column.link("config_name", "Config", (row) => `/postback-configs/${row.config_id}`, FIXED),
  column.text("external_id", "Transaction", FIXED),
  column.link("campaign_name", "Campaign", (row) => `/campaigns/${row.campaign_id}`, FIXED),
  column.link("source_name", "Source", (row) => `/sources/${row.source_id}`, FIXED),
  column.text("creative_name", "Creative", HIDDEN),
  column.text("click_id", "Click ID", HIDDEN),
  column.text("event_type", "Event type", HIDDEN),
  column.text("attribution", "Traced to", HIDDEN),
];
const FILTERS: Filter[] = [
  {
    id: "outcome",
    label: "Outcome",
    choices: oneOf("counted", "duplicate", "late", "unresolved", "flagged"),
  },
  { id: "config_id", label: "Config", choices: recordsOf(CONFIGS) },
  { id: "campaign_id", label: "Campaign", choices: recordsOf(CAMPAIGNS) },
  { id: "source_id", label: "Source", choices: recordsOf(SOURCES) },
  { id: "status", label: "Status", choices: oneOf("approved", "pending", "rejected"), tucked: true },
  {
    id: "attribution",
    label: "Traced to",
    choices: oneOf("click", "delivery", "subscriber", "unresolved"),
    tucked: true,
  },
  { id: "reason", label: "Reason", choices: ANY_TEXT, tucked: true },
  { id: "currency", label: "Currency", choices: ANY_TEXT, tucked: true },
];

/** The live list, and the postback that `?postback=` opens. `scope` holds filters that cannot be removed. */
export function InboxTable({ scope = {} }: { scope?: Selection }) {
  const [params, change] = useUrlState();
  const filters = FILTERS.filter((filter) => !(filter.id in scope));
  const state = useTableState({ id: "postbacks", columns: COLUMNS, filters, sort: "-created_at" });
  const { sort, ...chosen } = state.selection;
  const selection = { ...chosen, ...scope };
  const query = useQuery({
    ...readQuery<Schemas["PostbackPage"]>("postbacks", { ...selection, sort, ...state.paging }),
    placeholderData: keepPreviousData,
    refetchInterval: REFRESH_MS,
  });
  const troubles = query.data?.reasons.filter((one) => ["warn", "bad"].includes(toneOf(one))) ?? [];
  const opened = params.get("postback");
  return (
    <>
      {troubles.length > 0 && (
        <div role="group" aria-label="Needs attention" className="flex flex-wrap items-center gap-2">
          <span className="text-muted-foreground">Needs attention:</span>
          {troubles.map((one) => (
            <button
              key={one.reason}
              type="button"
              className={cn("rounded-md px-2 py-1 text-xs font-medium", TONES[toneOf(one)])}
              onClick={() => state.refine({ reason: one.reason })}
            >
              {humanize(one.reason)} · {formatCount(one.count)}
            </button>
          ))}
        </div>
      )}
      <DataTable
        label="postbacks"
        state={state}
        query={query}
        search="Click or transaction ID"
        tools={
          !!query.data?.total && (
            <ActionButtons size="small" actions={[REPROCESS_MATCHING]} subject={selection} />
          )
        }
        onExport={() =>
          download("postbacks/export", { ...selection, sort, columns: state.exported }, "postbacks.csv")
        }
        bulkActions={[REPROCESS]}
        rowId={(row) => row.id}
        rowName={POSTBACKS.label}
        empty={
          <Empty title="No postbacks yet">
            Give a network the URL of a postback config. What it reports appears here within seconds.
          </Empty>
        }
      />
      {opened && <PostbackPanel key={opened} id={opened} close={() => change({ postback: undefined })} />}
    </>
  );
}
