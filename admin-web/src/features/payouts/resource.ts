import type { RowOf } from "@/api/resources";
import { PUBLISHERS } from "@/features/publishers/resource";
import { recordsOf } from "@/kit/pickers/choices";
import { defineResource } from "@/kit/resource";

const ACCESS = { read: "payouts:read", write: "payouts:write" } as const;

export const PUBLISHER_FILTER = { id: "publisher_id", label: "Publisher", choices: recordsOf(PUBLISHERS) };

export const MODELS: Record<RowOf<"payout-rates">["model"], string> = {
  revenue_share: "Revenue share",
  per_click: "Per click",
  per_thousand_impressions: "Per 1,000 impressions",
  per_subscriber: "Per new subscriber",
};

export const BALANCES = defineResource({
  name: "balances",
  noun: "balance",
  ...ACCESS,
  label: (balance) => balance.publisher_name,
  link: (balance) => `/payouts/ledger?publisher_id=${balance.publisher_id}`,
});

export const RATES = defineResource({
  name: "payout-rates",
  noun: "rate",
  ...ACCESS,
  label: (rate) => `${rate.source_name ?? rate.publisher_name} from ${rate.effective_from}`,
  link: (rate) => `/payouts/rates?edit=${rate.id}`,
});

export const PAYMENTS = defineResource({
  name: "payments",
  noun: "payment",
  ...ACCESS,
  label: (payment) => `${payment.amount} ${payment.currency} to ${payment.publisher_name}`,
  link: (payment) => `/payouts/payments?q=${payment.id}`,
});

export const LEDGER = defineResource({
  name: "ledger-entries",
  noun: "entry",
  plural: "entries",
  ...ACCESS,
  label: (entry) => `${entry.publisher_name} ${entry.day}`,
  link: (entry) => `/payouts/ledger?q=${entry.id}`,
});

export const KEYS = defineResource({
  name: "publisher-keys",
  noun: "key",
  read: "publisher_keys:manage",
  write: "publisher_keys:manage",
  label: (key) => `${key.name} of ${key.publisher_name}`,
  link: (key) => `/payouts/keys?edit=${key.id}`,
});
