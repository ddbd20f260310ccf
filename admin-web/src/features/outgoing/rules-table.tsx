import { FlaskConical, RotateCw, ScrollText } from "lucide-react";
import { answer, api } from "@/api/client";
import { CAMPAIGNS } from "@/features/campaigns/resource";
import { PUBLISHERS } from "@/features/publishers/resource";
import { SOURCES } from "@/features/sources/resource";
import type { Action } from "@/kit/actions/action";
import { counted, formatCount, humanize } from "@/kit/format";
import { oneOf, recordsOf } from "@/kit/pickers/choices";
import { ACTIVATE, deleteAction, editAction, editLink, PAUSE, statusActions } from "@/kit/resource";
import { columnsFor } from "@/kit/table/columns";
import { ResourceTable } from "@/kit/table/resource-table";
import { Badge } from "@/kit/ui/badge";
import { TextLink } from "@/kit/ui/button";
import { useUrlState, withParams } from "@/kit/url-state";
import { OUTGOING_RULES, type Rule } from "./resource";
import { TrialDialog } from "./trial-dialog";

const scopeOf = (rule: Rule) =>
  [rule.publisher_name, rule.source_name, rule.campaign_name, ...rule.channels].filter(Boolean).join(" · ");

const column = columnsFor<Rule>();
const COLUMNS = [
  column.link("name", "Rule", (rule) => editLink(rule.id)),
  column.status(),
  column.custom("trigger", "Sent on", ({ trigger, statuses }) =>
    trigger === "subscribe" ? "Subscription" : humanize(Object.keys(statuses).join(", ")),
  ),
  column.custom("source_name", "For", (rule) => <span title={scopeOf(rule)}>{scopeOf(rule)}</span>, {
    sortable: false,
    exports: ["publisher_name", "source_name", "campaign_name", "channels"],
  }),
  column.text("host", "Receiver"),
  column.count("retrying_count", "Retrying"),
  column.count("dead_count", "Dead", {
    cell: ({ id, dead_count }) =>
      dead_count ? (
        <TextLink to={`/outgoing/dead?rule_id=${id}`}>
          <Badge tone="bad">{formatCount(dead_count)}</Badge>
        </TextLink>
      ) : (
        "0"
      ),
  }),
  column.time("created_at", "Created", { hidden: true }),
  column.text("id", "ID", { hidden: true }),
];

const FILTERS = [
  { id: "status", label: "Status", choices: oneOf("active", "paused") },
  { id: "trigger", label: "Sent on", choices: oneOf("subscribe", "conversion") },
  { id: "publisher_id", label: "Publisher", choices: recordsOf(PUBLISHERS) },
  { id: "source_id", label: "Source", choices: recordsOf(SOURCES) },
  { id: "campaign_id", label: "Campaign", choices: recordsOf(CAMPAIGNS) },
];

const ACTIONS: Action<Rule>[] = [
  editAction(OUTGOING_RULES),
  {
    label: "Send a test",
    icon: FlaskConical,
    permission: "outgoing:write",
    run: (rule, navigate) => navigate(withParams(location.search, { test: rule.id })),
  },
  {
    label: "Show its log",
    icon: ScrollText,
    permission: "subscribers:read",
    run: (rule, navigate) => navigate(`/outgoing/log?rule_id=${rule.id}`),
  },
  {
    label: "Resend dead letters",
    icon: RotateCw,
    permission: "outgoing:write",
    when: (rule) => rule.dead_count > 0 && rule.status === "active",
    confirm: (rule) => ({
      title: `Resend ${counted(rule.dead_count, "dead letter")}?`,
      consequence: `They go to the rule’s present URL at ${rule.host}. Of each conversion only the latest change is sent.`,
      button: "Resend",
    }),
    run: ({ id }) =>
      answer(api.POST("/api/v1/outgoing-rules/{id}/resend-dead", { params: { path: { id } } })),
    done: "Queued again",
  },
  deleteAction(OUTGOING_RULES, "Its log goes with it, and whatever it has not sent yet is dropped."),
];

const PAUSE_RULE = {
  ...PAUSE,
  consequence:
    "What happens while it is paused is not sent later. Postbacks that are waiting become dead letters, which you can resend.",
};

export function RulesTable() {
  const [params, change] = useUrlState();
  const tested = params.get("test");
  return (
    <>
      <ResourceTable
        resource={OUTGOING_RULES}
        columns={COLUMNS}
        filters={FILTERS}
        rowActions={ACTIONS}
        bulkActions={statusActions(OUTGOING_RULES, [ACTIVATE, PAUSE_RULE])}
        refreshSeconds={10}
        empty="A rule tells a traffic source or a tracker of each subscription or conversion, with its own click id."
      />
      {tested && <TrialDialog id={tested} onClose={() => change({ test: undefined })} />}
    </>
  );
}
