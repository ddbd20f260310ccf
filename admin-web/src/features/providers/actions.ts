import { RefreshCw } from "lucide-react";
import { answer, api } from "@/api/client";
import type { Campaign } from "@/features/campaigns/resource";
import { partnerStatusActions } from "@/features/supply/partner-fields";
import type { Action } from "@/kit/actions/action";
import { PROVIDERS } from "./resource";

export const PROVIDER_STATUS_ACTIONS = partnerStatusActions(
  PROVIDERS,
  "Syncing stops. The creatives that it has brought stay as they are.",
);

export const SYNC_NOW: Action<Campaign> = {
  label: "Sync now",
  icon: RefreshCw,
  permission: "campaigns:write",
  when: (campaign) => campaign.creative_source_type === "provider_api",
  run: ({ id }) => answer(api.POST("/api/v1/campaigns/{id}/syncs", { params: { path: { id } } })),
  done: "Queued. It starts as soon as the minimum interval allows.",
};
