/** Every screen. The router, the navigation, the command palette and the G shortcuts all read this list. */
import {
  Activity,
  Bell,
  Bookmark,
  Building2,
  ChartColumn,
  Coins,
  Funnel,
  Gavel,
  History,
  Inbox,
  Rss,
  Plug,
  Globe,
  KeyRound,
  Link,
  Megaphone,
  MessageSquareText,
  Milestone,
  Receipt,
  Rocket,
  RotateCw,
  Route,
  ScrollText,
  Send,
  Settings,
  TrendingUp,
  ShieldBan,
  Upload,
  UserCog,
  Users,
  Wallet,
  StickyNote,
  Workflow,
  Zap,
  LayoutDashboard,
  type LucideIcon,
} from "lucide-react";
import { lazy, type ComponentType } from "react";
import { matchPath } from "react-router";
import type { Permission } from "@/api/session";

// prettier-ignore
export const GROUPS = ["Overview", "Advertising", "Audience", "Money", "Conversions", "Ad supply", "Automation", "Operations", "System"] as const;

interface Entry {
  group: (typeof GROUPS)[number];
  title: string;
  icon: LucideIcon;
  /** Pressed after G. */
  key?: string;
}

type Load = () => Promise<{ default: ComponentType }>;

function screen(path: string, permission: Permission, load: Load, entry?: Entry) {
  return { path, permission, load, entry, View: lazy(load) };
}

// prettier-ignore
export const SCREENS = [
  screen("/", "reports:read", () => import("@/features/dashboard/page"), { group: "Overview", title: "Cockpit", icon: LayoutDashboard, key: "d" }),
  screen("/reports", "reports:read", () => import("@/features/reports/page"), { group: "Overview", title: "Reports", icon: ChartColumn, key: "r" }),
  screen("/cohorts", "reports:read", () => import("@/features/cohorts/page"), { group: "Overview", title: "Cohort LTV", icon: TrendingUp, key: "v" }),
  screen("/campaigns", "campaigns:read", () => import("@/features/campaigns/list-page"), { group: "Advertising", title: "Campaigns", icon: Megaphone, key: "c" }),
  screen("/campaigns/:id/:tab?", "campaigns:read", () => import("@/features/campaigns/workspace-page")),
  screen("/creatives", "campaigns:read", () => import("@/features/creatives/list-page"), { group: "Advertising", title: "Creative Lab", icon: MessageSquareText, key: "e" }),
  screen("/creatives/:id/figures", "campaigns:read", () => import("@/features/creatives/detail-page")),
  screen("/creatives/:tab", "campaigns:read", () => import("@/features/creatives/list-page")),
  screen("/sequences", "campaigns:read", () => import("@/features/sequences/list-page"), { group: "Advertising", title: "Sequences", icon: Milestone }),
  screen("/sequences/:id/:tab?", "campaigns:read", () => import("@/features/sequences/detail-page")),
  screen("/compliance", "campaigns:read", () => import("@/features/compliance/page"), { group: "Ad supply", title: "Compliance", icon: ShieldBan }),
  screen("/compliance/:tab", "campaigns:read", () => import("@/features/compliance/page")),
  screen("/launches", "launches:read", () => import("@/features/launches/list-page"), { group: "Advertising", title: "Launches", icon: Rocket, key: "l" }),
  screen("/launches/:id", "launches:read", () => import("@/features/launches/detail-page")),
  screen("/postbacks", "postbacks:read", () => import("@/features/postbacks/page"), { group: "Conversions", title: "Postback Inbox", icon: Inbox, key: "i" }),
  screen("/postback-configs", "postbacks:read", () => import("@/features/postback-configs/list-page"), { group: "Conversions", title: "Postback configs", icon: Plug }),
  screen("/postback-configs/:id/:tab?", "postbacks:read", () => import("@/features/postback-configs/detail-page")),
  screen("/outgoing", "outgoing:read", () => import("@/features/outgoing/page"), { group: "Conversions", title: "Outgoing postbacks", icon: Send }),
  screen("/outgoing/:tab", "outgoing:read", () => import("@/features/outgoing/page")),
  screen("/costs", "reports:read", () => import("@/features/costs/page"), { group: "Money", title: "Costs", icon: Receipt }),
  screen("/costs/:tab", "reports:read", () => import("@/features/costs/page")),
  screen("/payouts", "payouts:read", () => import("@/features/payouts/page"), { group: "Money", title: "Publisher payouts", icon: Wallet }),
  screen("/payouts/:tab", "payouts:read", () => import("@/features/payouts/page")),
  screen("/exchange-rates", "reports:read", () => import("@/features/currencies/page"), { group: "Money", title: "Exchange rates", icon: Coins }),
  screen("/sources", "sources:read", () => import("@/features/sources/list-page"), { group: "Audience", title: "Sources", icon: Globe, key: "s" }),
  screen("/sources/:id/:tab?", "sources:read", () => import("@/features/sources/detail-page")),
  screen("/publishers", "publishers:read", () => import("@/features/publishers/list-page"), { group: "Audience", title: "Publishers", icon: Building2, key: "p" }),
  screen("/subscribers", "subscribers:read", () => import("@/features/subscribers/list-page"), { group: "Audience", title: "Subscribers", icon: Users, key: "u" }),
  screen("/subscribers/:id", "subscribers:read", () => import("@/features/subscribers/detail-page")),
  screen("/subscriber-imports", "subscribers:import", () => import("@/features/imports/page"), { group: "Audience", title: "Imports", icon: Upload }),
  screen("/segments", "campaigns:read", () => import("@/features/segments/list-page"), { group: "Audience", title: "Segments", icon: Funnel }),
  screen("/automation-rules", "reports:read", () => import("@/features/rules/list-page"), { group: "Automation", title: "Rules", icon: Workflow }),
  screen("/automation-rules/:id/:tab?", "reports:read", () => import("@/features/rules/detail-page")),
  screen("/rule-firings", "reports:read", () => import("@/features/rules/firings-page"), { group: "Automation", title: "Rule firings", icon: Zap }),
  screen("/alerts", "reports:read", () => import("@/features/alerts/page"), { group: "Automation", title: "Alerts", icon: Bell }),
  screen("/alerts/:tab", "reports:read", () => import("@/features/alerts/page")),
  screen("/templates", "campaigns:read", () => import("@/features/templates/page"), { group: "Automation", title: "Templates", icon: Bookmark }),
  screen("/notes", "campaigns:read", () => import("@/features/notes/page"), { group: "Automation", title: "Notes", icon: StickyNote }),
  screen("/system", "settings:read", () => import("@/features/system/page"), { group: "Operations", title: "System health", icon: Activity }),
  screen("/system/:tab", "settings:read", () => import("@/features/system/page")),
  screen("/replay-jobs", "launches:read", () => import("@/features/replays/page"), { group: "Operations", title: "Replay jobs", icon: RotateCw }),
  screen("/traces", "subscribers:read", () => import("@/features/traces/page"), { group: "Operations", title: "Traces", icon: Route, key: "t" }),
  screen("/creative-provider-configs", "campaigns:read", () => import("@/features/providers/list-page"), { group: "Ad supply", title: "Providers", icon: Rss }),
  screen("/creative-provider-configs/:id/:tab?", "campaigns:read", () => import("@/features/providers/detail-page")),
  screen("/provider-syncs", "campaigns:read", () => import("@/features/providers/syncs-page"), { group: "Ad supply", title: "Sync history", icon: History }),
  screen("/dsp-configs", "campaigns:read", () => import("@/features/dsps/list-page"), { group: "Ad supply", title: "DSPs", icon: Gavel }),
  screen("/dsp-configs/:id/:tab?", "campaigns:read", () => import("@/features/dsps/detail-page")),
  screen("/click-domains", "settings:read", () => import("@/features/click-domains/list-page"), { group: "System", title: "Click domains", icon: Link }),
  screen("/vapid-keys", "vapid_keys:read", () => import("@/features/vapid-keys/list-page"), { group: "System", title: "VAPID keys", icon: KeyRound }),
  screen("/users", "users:manage", () => import("@/features/users/list-page"), { group: "System", title: "Users and roles", icon: UserCog }),
  screen("/audit-log", "audit:read", () => import("@/features/audit/list-page"), { group: "System", title: "Audit log", icon: ScrollText, key: "a" }),
  screen("/settings", "settings:read", () => import("@/features/settings/page"), { group: "System", title: "Settings", icon: Settings }),
];

export const destinations = (can: (permission: Permission) => boolean) =>
  SCREENS.flatMap(({ path, permission, entry }) => (entry && can(permission) ? [{ path, ...entry }] : []));

/** Fetches a screen's code before it is needed. If that fails, opening the screen reports it. */
export function preloadScreen(pathname: string) {
  SCREENS.find(({ path }) => matchPath(path, pathname))
    ?.load()
    .catch(() => {});
}
