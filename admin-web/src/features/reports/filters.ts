import { CAMPAIGNS } from "@/features/campaigns/resource";
import { CREATIVES } from "@/features/creatives/resource";
import { LAUNCHES } from "@/features/launches/resource";
import { CONFIGS } from "@/features/postback-configs/resource";
import { SUBSCRIBER_FILTERS } from "@/features/subscribers/filters";
import { ANY_TEXT, recordsOf } from "@/kit/pickers/choices";
import type { Filter } from "@/kit/table/table-state";

export const TOKEN_FILTERS: Filter[] = [1, 2, 3, 4, 5].map((n) => ({
  id: `token${n}`,
  label: `Token ${n}`,
  choices: ANY_TEXT,
  tucked: true,
}));

export const REPORT_FILTERS: Filter[] = [
  { id: "campaign_id", label: "Campaign", choices: recordsOf(CAMPAIGNS) },
  { id: "creative_id", label: "Creative", choices: recordsOf(CREATIVES), tucked: true },
  { id: "launch_id", label: "Launch", choices: recordsOf(LAUNCHES), tucked: true },
  ...SUBSCRIBER_FILTERS,
  { id: "postback_config_id", label: "Affiliate network", choices: recordsOf(CONFIGS), tucked: true },
  { id: "event", label: "Event", choices: ANY_TEXT, tucked: true },
  { id: "reason", label: "Reason", choices: ANY_TEXT, tucked: true },
  ...TOKEN_FILTERS,
];
