import { Copy } from "lucide-react";
import { answer, api } from "@/api/client";
import type { Action } from "@/kit/actions/action";
import { ACTIVATE, archive, PAUSE, statusActions } from "@/kit/resource";
import { CAMPAIGNS, type Campaign } from "./resource";

export const CLONE: Action<Campaign> = {
  label: "Clone",
  icon: Copy,
  permission: "campaigns:write",
  done: "Cloned as a draft",
  async run({ id }, navigate) {
    const copy = await answer(api.POST("/api/v1/campaigns/{id}/clone", { params: { path: { id } } }));
    await navigate(`${CAMPAIGNS.link(copy)}/settings`);
  },
};

export const CAMPAIGN_STATUS_ACTIONS = statusActions(CAMPAIGNS, [
  ACTIVATE,
  {
    ...PAUSE,
    label: "Pause campaign",
    done: "Paused. Its launches and its schedule wait until you activate it.",
  },
  archive(
    "An archived campaign cannot be launched. Its creatives and reports are kept, and you can activate it again.",
  ),
]);
