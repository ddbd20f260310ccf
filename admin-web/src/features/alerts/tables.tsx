import { Send } from "lucide-react";
import { call } from "@/api/client";
import { refreshAll } from "@/api/query-client";
import type { Action } from "@/kit/actions/action";
import { counted, humanize } from "@/kit/format";
import { oneOf, recordsOf } from "@/kit/pickers/choices";
import { ACTIVATE, deleteAction, editAction, editLink, PAUSE, statusActions } from "@/kit/resource";
import { columnsFor } from "@/kit/table/columns";
import { ResourceTable } from "@/kit/table/resource-table";
import { MESSAGES, SUBSCRIPTIONS, TOPICS, type Message, type Subscription } from "./resource";

const SEND_TEST: Action<Subscription> = {
  label: "Send a test",
  icon: Send,
  permission: SUBSCRIPTIONS.write,
  async run({ id }) {
    const { status, problem } = await call<Message>("POST", `${SUBSCRIPTIONS.name}/${id}/test`);
    if (status === "delivered") return;
    void refreshAll();
    throw new Error(`The test did not arrive. ${problem}`);
  },
  done: "The test was delivered",
};

const ofSubscription = columnsFor<Subscription>();
const SUBSCRIPTION_COLUMNS = [
  ofSubscription.link("name", "Subscription", ({ id }) => editLink(id)),
  ofSubscription.status(),
  ofSubscription.custom(
    "channel",
    "To",
    (it) => `${humanize(it.channel)}: ${it.email ?? it.chat_id ?? it.host}`,
    {
      exports: ["channel", "email", "chat_id", "host"],
    },
  ),
  ofSubscription.custom(
    "topics",
    "Topics",
    ({ topics }) => topics.map((topic) => TOPICS.find(({ value }) => value === topic)?.label).join(", "),
    { sortable: false },
  ),
  ofSubscription.custom(
    "rule_ids",
    "Rules",
    ({ rule_ids }) => (rule_ids.length ? counted(rule_ids.length, "rule") : "All"),
    { sortable: false },
  ),
  ofSubscription.count("waiting_count", "Waiting"),
  ofSubscription.text("problem", "Problem"),
];

export function SubscriptionsTable() {
  return (
    <ResourceTable
      resource={SUBSCRIPTIONS}
      columns={SUBSCRIPTION_COLUMNS}
      quickActions={[SEND_TEST]}
      rowActions={[editAction(SUBSCRIPTIONS), deleteAction(SUBSCRIPTIONS, "Its messages go with it.")]}
      bulkActions={statusActions(SUBSCRIPTIONS, [
        ACTIVATE,
        { ...PAUSE, done: "Paused. What happens meanwhile is not sent later." },
      ])}
      refreshSeconds={15}
      empty="A subscription sends your rules’ alerts and actions to a Telegram chat, an email address or a webhook."
    />
  );
}

const ofMessage = columnsFor<Message>();
const MESSAGE_COLUMNS = [
  ofMessage.time("created_at", "Queued"),
  ofMessage.status(),
  ofMessage.text("subscription_name", "Subscription"),
  ofMessage.text("title", "Title"),
  ofMessage.text("text", "Text"),
  ofMessage.count("attempt_count", "Attempts"),
  ofMessage.text("problem", "Problem"),
  ofMessage.time("next_attempt_at", "Next attempt", { hidden: true }),
];
const MESSAGE_FILTERS = [
  { id: "status", label: "Status", choices: oneOf("queued", "retrying", "delivered", "dead") },
  { id: "subscription_id", label: "Subscription", choices: recordsOf(SUBSCRIPTIONS) },
];

export function MessagesTable() {
  return (
    <ResourceTable
      resource={MESSAGES}
      columns={MESSAGE_COLUMNS}
      filters={MESSAGE_FILTERS}
      refreshSeconds={10}
      empty="Each message to a subscription is listed here, with what came of it."
    />
  );
}
