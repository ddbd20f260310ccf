import { useList } from "@/api/resources";
import { FiringsTable } from "@/features/rules/firings-table";
import { RULES } from "@/features/rules/resource";
import { NewButton } from "@/kit/new-button";
import { Page, Tabs, type Tab } from "@/kit/page";
import { Notice } from "@/kit/states";
import { TextLink } from "@/kit/ui/button";
import { SubscriptionEditor } from "./editor";
import { SUBSCRIPTIONS } from "./resource";
import { MessagesTable, SubscriptionsTable } from "./tables";

const TABS: Tab<object>[] = [
  { path: "", title: "Open", view: OpenAlerts },
  { path: "subscriptions", title: "Subscriptions", view: SubscriptionsTable },
  { path: "messages", title: "Messages", view: MessagesTable },
];

export default function AlertsPage() {
  return (
    <Page title="Alerts" actions={<NewButton resource={SUBSCRIPTIONS} />}>
      <Tabs base="/alerts" tabs={TABS} props={{}} />
      <SubscriptionEditor />
    </Page>
  );
}

function OpenAlerts() {
  const active = useList(RULES.name, { status: ["active"], limit: 200 }).data?.items ?? [];
  const listening = useList(SUBSCRIPTIONS.name, { status: ["active"], limit: 1 }).data?.total;
  return (
    <>
      {listening === 0 && <Notice>Alerts are sent to nobody until you add a subscription.</Notice>}
      {active
        .filter((rule) => rule.problem)
        .map((rule) => (
          <Notice key={rule.id} tone="warn">
            <TextLink to={RULES.link(rule)} className="font-semibold underline">
              {rule.name}
            </TextLink>{" "}
            is held up. {rule.problem}
          </Notice>
        ))}
      <FiringsTable
        scope={{ status: ["open"], action: ["alert"] }}
        noun="open alert"
        empty="An alert stays here from when a rule raises it until its condition ends."
      />
    </>
  );
}
