/** What the command palette offers besides the screens. */
import type { Permission } from "@/api/session";
import { CAMPAIGNS } from "@/features/campaigns/resource";
import { CREATIVES } from "@/features/creatives/resource";
import { PUBLISHERS } from "@/features/publishers/resource";
import { SEGMENTS } from "@/features/segments/resource";
import { SOURCES } from "@/features/sources/resource";
import { USERS } from "@/features/users/resource";
import type { Resource } from "@/kit/resource";

export const COMMANDS: { title: string; to: string; permission: Permission }[] = [
  { title: "New campaign", to: "/campaigns?edit=new", permission: "campaigns:write" },
  { title: "New creative", to: "/creatives?edit=new", permission: "campaigns:write" },
  { title: "New sequence", to: "/sequences?edit=new", permission: "launches:operate" },
  { title: "New segment", to: "/segments?edit=new", permission: "campaigns:write" },
  { title: "New provider", to: "/creative-provider-configs?edit=new", permission: "campaigns:write" },
  { title: "New DSP", to: "/dsp-configs?edit=new", permission: "campaigns:write" },
  { title: "New source", to: "/sources?edit=new", permission: "sources:write" },
  { title: "New publisher", to: "/publishers?edit=new", permission: "publishers:write" },
  { title: "Import subscribers", to: "/subscriber-imports?edit=new", permission: "subscribers:import" },
  { title: "New replay job", to: "/replay-jobs?edit=new", permission: "postbacks:reprocess" },
  { title: "Import costs", to: "/costs?edit=file", permission: "costs:write" },
  { title: "Record a payment", to: "/payouts/payments?edit=new", permission: "payouts:write" },
  { title: "New rule", to: "/automation-rules?edit=new", permission: "autopilot:write" },
  { title: "Invite a user", to: "/users?edit=new", permission: "users:manage" },
];

export const SEARCHED = [CAMPAIGNS, SOURCES, CREATIVES, SEGMENTS, PUBLISHERS, USERS] as Resource[];
