import { ChevronRight } from "lucide-react";
import { matchPath, NavLink, useLocation } from "react-router";
import { usePreferences } from "@/kit/preferences";
import { cn } from "@/kit/ui/cn";
import { preloadScreen, type destinations, type GROUPS } from "./screens";

type Group = (typeof GROUPS)[number];

/** What a buyer uses daily. With the others folded, the navigation fits a laptop's window. */
const OPEN_AT_FIRST: Group[] = ["Overview", "Advertising", "Audience"];

interface NavGroupProps {
  group: Group;
  entries: ReturnType<typeof destinations>;
  onGo: () => void;
}

export function NavGroup({ group, entries, onGo }: NavGroupProps) {
  const { pathname } = useLocation();
  const chosen = usePreferences((preferences) => preferences.openGroups);
  if (!entries.length) return null;
  const current = entries.filter(({ path }) => matchPath({ path, end: path === "/" }, pathname));
  const open = chosen?.[group] ?? (OPEN_AT_FIRST.includes(group) || current.length > 0);
  return (
    <div className="pt-1">
      <button
        type="button"
        aria-expanded={open}
        title={open ? undefined : entries.map(({ title }) => title).join(", ")}
        onClick={() => usePreferences.setState({ openGroups: { ...chosen, [group]: !open } })}
        className="text-muted-foreground hover:text-foreground flex h-9 w-full items-center justify-between rounded-md px-2 text-xs -outline-offset-2 lg:h-6.5"
      >
        {group}
        <span className="sr-only"> screens</span>
        <ChevronRight className={cn("size-3.5", open && "rotate-90")} />
      </button>
      {(open ? entries : current).map(({ path, title, icon: Icon }) => (
        <NavLink
          key={path}
          to={path}
          onClick={onGo}
          onPointerEnter={() => preloadScreen(path)}
          className={({ isActive }) =>
            cn(
              "flex h-10 items-center gap-2.5 rounded-md px-2 font-medium -outline-offset-2 lg:h-7",
              isActive ? "bg-accent text-link" : "hover:bg-muted *:text-muted-foreground",
            )
          }
        >
          <Icon />
          {title}
        </NavLink>
      ))}
    </div>
  );
}
