import { useQuery } from "@tanstack/react-query";
import type { Schemas } from "@/api/client";
import { readQuery, type RowOf } from "@/api/resources";
import { defineResource } from "@/kit/resource";

export type Config = RowOf<"postback-configs">;
export type Preset = Schemas["Preset"];

export const CONFIGS = defineResource({
  name: "postback-configs",
  noun: "postback config",
  read: "postbacks:read",
  write: "postbacks:write",
  label: (config) => config.name,
  link: (config) => `/postback-configs/${config.id}`,
});

export const usePresets = () =>
  useQuery({ ...readQuery<Record<string, Preset>>("postback-presets"), staleTime: Infinity }).data ?? {};

export const useConfigDetail = (id: string) =>
  useQuery(readQuery<Schemas["PostbackConfigDetail"]>(`postback-configs/${id}`));

export const FIELD_LABELS = {
  click_id: "Click ID",
  external_id: "Transaction ID",
  payout: "Payout",
  currency: "Currency",
  status: "Status",
  event_type: "Event type",
  delivery_id: "Delivery ID",
  subscriber_id: "Subscriber ID",
  campaign_id: "Campaign ID",
  publisher_id: "Publisher ID",
};
export type MappedField = keyof typeof FIELD_LABELS;
