import { useParams } from "react-router";
import { NewButton } from "@/kit/new-button";
import { Page, Tabs, type Tab } from "@/kit/page";
import { BalancesTab } from "./balances-tab";
import { KeysTab } from "./keys-tab";
import { LedgerTab } from "./ledger-tab";
import { PaymentsTab } from "./payments-tab";
import { RatesTab } from "./rates-tab";
import { KEYS, LEDGER, PAYMENTS, RATES } from "./resource";

const TABS: Tab<object>[] = [
  { path: "", title: "Balances", view: BalancesTab },
  { path: "rates", title: "Rates", view: RatesTab },
  { path: "payments", title: "Payments", view: PaymentsTab },
  { path: "ledger", title: "Ledger", view: LedgerTab },
  { path: "keys", title: "API keys", view: KeysTab, permission: KEYS.read },
];
const NEW_PAYMENT = { resource: PAYMENTS, label: "Record a payment" };
const NEW: Record<string, Parameters<typeof NewButton>[0]> = {
  rates: { resource: RATES },
  ledger: { resource: LEDGER, label: "Adjust a balance" },
  keys: { resource: KEYS },
};

export default function PayoutsPage() {
  const { tab = "" } = useParams();
  return (
    <Page title="Publisher payouts" actions={<NewButton {...(NEW[tab] ?? NEW_PAYMENT)} />}>
      <Tabs base="/payouts" tabs={TABS} props={{}} />
    </Page>
  );
}
