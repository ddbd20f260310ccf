import { Keyboard, LogOut, Monitor, Moon, Search, Sun } from "lucide-react";
import { Link } from "react-router";
import { signOut, useCan, useSession } from "@/api/session";
import { useSettings } from "@/api/settings";
import { humanize } from "@/kit/format";
import { THEMES, usePreferences } from "@/kit/preferences";
import { Badge, Kbd } from "@/kit/ui/badge";
import { Button, IconButton } from "@/kit/ui/button";
import { toastError } from "@/kit/ui/toasts";
import { NavGroup } from "./nav-group";
import { destinations, GROUPS } from "./screens";
import type { Overlay } from "./shell";

const THEME_ICONS = { system: Monitor, light: Sun, dark: Moon };

export function Brand() {
  const settings = useSettings().data;
  return (
    <Link to="/" className="flex min-w-0 items-center gap-2 font-semibold">
      <img src="/favicon.svg" alt="" className="size-6" />
      <span className="truncate">{settings?.installation_name ?? "Push Booster"}</span>
      {settings?.simulated && (
        <span title="Subscribers, traffic and figures are simulated." className="flex">
          <Badge tone="warn">Demo</Badge>
        </span>
      )}
    </Link>
  );
}

export function Sidebar({ show }: { show: (overlay?: Overlay) => void }) {
  const allowed = destinations(useCan());
  const user = useSession((session) => session.user);
  const theme = usePreferences((preferences) => preferences.theme);
  const nextTheme = THEMES[(THEMES.indexOf(theme) + 1) % THEMES.length];
  return (
    <div className="flex h-full flex-col">
      <div className="grid grid-cols-1 gap-3 px-3 pt-5 pb-1">
        <Brand />
        <Button
          icon={Search}
          className="text-muted-foreground border-border font-normal shadow-none"
          onClick={() => show("palette")}
        >
          <span className="mr-auto">Search</span>
          <Kbd>{navigator.userAgent.includes("Mac") ? "⌘" : "Ctrl"} K</Kbd>
        </Button>
      </div>
      <nav aria-label="Main" className="flex-1 overflow-y-auto px-2 pb-2">
        {GROUPS.map((group) => (
          <NavGroup
            key={group}
            group={group}
            entries={allowed.filter((one) => one.group === group)}
            onGo={() => show()}
          />
        ))}
      </nav>
      <div className="border-t py-2 pr-2 pl-4">
        <p className="truncate font-medium" title={user?.email}>
          {user?.email}
        </p>
        <div className="flex items-center">
          <span className="text-muted-foreground mr-auto text-xs">{humanize(user?.role ?? "")}</span>
          <IconButton
            label="Keyboard shortcuts"
            icon={Keyboard}
            className="max-lg:hidden"
            onClick={() => show("help")}
          />
          <IconButton
            label={`Theme: ${theme}. Switch to ${nextTheme}`}
            icon={THEME_ICONS[theme]}
            onClick={() => usePreferences.setState({ theme: nextTheme })}
          />
          <IconButton label="Sign out" icon={LogOut} onClick={() => void signOut().catch(toastError)} />
        </div>
      </div>
    </div>
  );
}
