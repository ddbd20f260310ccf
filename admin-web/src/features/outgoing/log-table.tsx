import { DASH, humanize } from "@/kit/format";
import { oneOf, recordsOf } from "@/kit/pickers/choices";
import { columnsFor } from "@/kit/table/columns";
import { ResourceTable } from "@/kit/table/resource-table";
import { Time } from "@/kit/time/zone";
import { TextLink } from "@/kit/ui/button";
import { useUrlState, withParams } from "@/kit/url-state";
import { RESEND } from "./actions";
import { PostbackPanel } from "./postback-panel";
import { OUTGOING_POSTBACKS, OUTGOING_RULES, type Postback } from "./resource";

const column = columnsFor<Postback>();
const COLUMNS = [
  column.time("created_at", "Queued", {
    cell: (postback) => (
      <TextLink to={withParams(location.search, { postback: postback.id })}>
        <Time at={postback.created_at} seconds />
      </TextLink>
    ),
  }),
  column.status(),
  column.text("rule_name", "Rule"),
  column.custom("event", "Event", (postback) => humanize(postback.event)),
  column.text("traffic_click_id", "Traffic click id"),
  column.count("attempt_count", "Attempts"),
  column.text("reason", "Problem"),
  column.time("next_attempt_at", "Next attempt", {
    cell: ({ status, next_attempt_at }) => (status === "retrying" ? <Time at={next_attempt_at} /> : DASH),
  }),
  column.text("subscriber_id", "Subscriber", { hidden: true }),
  column.text("conversion_id", "Conversion", { hidden: true }),
  column.text("id", "ID", { hidden: true }),
];

const FILTERS = [
  { id: "rule_id", label: "Rule", choices: recordsOf(OUTGOING_RULES) },
  { id: "event", label: "Event", choices: oneOf("subscribed", "pending", "approved", "rejected") },
];
const STATUS = {
  id: "status",
  label: "Status",
  choices: oneOf("queued", "sending", "retrying", "delivered", "dead", "superseded", "cancelled"),
};

export function LogTable({ dead }: { dead?: boolean }) {
  const [params, change] = useUrlState();
  const opened = params.get("postback");
  return (
    <>
      <ResourceTable
        resource={dead ? { ...OUTGOING_POSTBACKS, noun: "dead letter" } : OUTGOING_POSTBACKS}
        columns={dead ? COLUMNS.filter(({ id }) => id !== "next_attempt_at") : COLUMNS}
        filters={dead ? FILTERS : [STATUS, ...FILTERS]}
        scope={dead ? { status: ["dead"] } : undefined}
        search="Click id or problem"
        bulkActions={[RESEND]}
        refreshSeconds={5}
        empty={
          dead
            ? "A postback lands here when its receiver refuses it, or when its retries run out."
            : "Each postback of a rule is listed here, with every attempt to send it."
        }
      />
      {opened && <PostbackPanel id={opened} onClose={() => change({ postback: undefined })} />}
    </>
  );
}
