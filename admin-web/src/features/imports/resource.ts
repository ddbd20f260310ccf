import type { Schemas } from "@/api/client";
import { defineResource } from "@/kit/resource";

export type Import = Schemas["SubscriberImportDetail"];

export const IMPORTS = defineResource({
  name: "subscriber-imports",
  noun: "import",
  read: "subscribers:import",
  write: "subscribers:import",
  label: (record) => record.name,
  link: (record) => `/subscriber-imports?open=${record.id}`,
});

export const pathOf = (record: { id: string }, action: string) => `${IMPORTS.name}/${record.id}/${action}`;

export const isRunning = ({ status }: Import) => status === "importing" || status === "cancelling";

export const FORMATS: Record<Import["format"], string> = {
  onesignal: "OneSignal",
  perfecty: "Perfecty",
  pushbooster: "Push Booster",
  other: "Other",
};

const CAUSES: Record<string, string> = {
  not_web_push: "Not a web push subscription",
  unknown_push_host: "Unknown push service",
  bad_key: "Missing or damaged browser keys",
  unknown_vapid_key: "Unknown VAPID key",
  bad_date: "Unreadable date",
  ambiguous_date: "Ambiguous date",
  bad_status: "Unknown status",
  bad_text: "Text too long or malformed",
  too_many_cells: "More cells than columns",
};

export const causeText = (code: string) => CAUSES[code] ?? code;
