import { useQueries } from "@tanstack/react-query";
import { Command } from "cmdk";
import { ArrowRight, Keyboard, Plus, SunMoon, type LucideIcon } from "lucide-react";
import { useState } from "react";
import { listQuery } from "@/api/resources";
import { useCan } from "@/api/session";
import { useCarefulNavigate } from "@/kit/form/unsaved";
import { humanize } from "@/kit/format";
import { SearchBox } from "@/kit/pickers/picker";
import { THEMES, usePreferences } from "@/kit/preferences";
import { pluralOf } from "@/kit/resource";
import { Dialog } from "@/kit/ui/dialog";
import { ITEM } from "@/kit/ui/popover";
import { useDebounced } from "@/kit/use-debounced";
import { COMMANDS, SEARCHED } from "./commands";
import { destinations } from "./screens";
import type { Overlay } from "./shell";

interface Item {
  id?: string;
  title: string;
  icon: LucideIcon;
  detail?: string;
  run: () => unknown;
}

const idOf = (item: Item) => item.id ?? item.title;

export default function Palette({ show }: { show: (overlay?: Overlay) => void }) {
  const can = useCan();
  const navigate = useCarefulNavigate();
  const [search, setSearch] = useState("");
  const [pointedAt, setPointedAt] = useState("");
  const q = useDebounced(search.trim());
  const resources = q ? SEARCHED.filter((resource) => can(resource.read)) : [];
  const found = useQueries({ queries: resources.map(({ name }) => listQuery(name, { q, limit: 5 })) });
  const typing = q !== search.trim();

  const words = search.toLowerCase().split(/\s+/);
  const matching = (items: Item[]) =>
    items.filter(({ title }) => words.every((word) => title.toLowerCase().includes(word)));
  const screens = destinations(can).map(({ path, title, icon, key }) => ({
    title,
    icon,
    detail: key && `G ${key.toUpperCase()}`,
    run: () => navigate(path),
  }));
  const commands = [
    ...COMMANDS.filter(({ permission }) => can(permission)).map(({ title, to }) => ({
      title,
      icon: Plus,
      run: () => navigate(to),
    })),
    ...THEMES.map((theme) => ({
      title: `Use the ${theme} theme`,
      icon: SunMoon,
      run: () => usePreferences.setState({ theme }),
    })),
    { title: "Keyboard shortcuts", icon: Keyboard, run: () => show("help") },
  ];
  const records = resources.map((resource, index) => ({
    heading: humanize(pluralOf(resource)),
    items: (typing ? [] : (found[index]?.data?.items ?? [])).map((row) => ({
      id: row.id,
      title: resource.label(row),
      icon: ArrowRight,
      detail: resource.detail?.(row),
      run: () => navigate(resource.link(row)),
    })),
  }));
  const groups = [
    { heading: "Go to", items: matching(screens) },
    { heading: "Commands", items: matching(commands) },
    ...records,
  ].filter(({ items }) => items.length);
  const ids = groups.flatMap(({ items }) => items.map(idOf));
  const searching = typing || found.some((result) => result.isPending);

  return (
    <Dialog bare title="Search and commands" onClose={() => show()}>
      <Command
        label="Search and commands"
        shouldFilter={false}
        vimBindings={false}
        value={ids.includes(pointedAt) ? pointedAt : (ids[0] ?? "")}
        onValueChange={setPointedAt}
        className="flex min-h-0 flex-col"
      >
        <SearchBox value={search} onValueChange={setSearch} placeholder="Find a campaign, source or screen" />
        <Command.List className="max-h-96 overflow-y-auto p-1.5">
          {groups.map(({ heading, items }) => (
            <Command.Group
              key={heading}
              heading={<span className="text-muted-foreground block px-2 py-1.5 text-xs">{heading}</span>}
            >
              {items.map((item: Item) => (
                <Command.Item
                  key={idOf(item)}
                  value={idOf(item)}
                  className={ITEM}
                  onSelect={() => {
                    show();
                    item.run();
                  }}
                >
                  <item.icon className="text-muted-foreground" />
                  <span className="truncate">{item.title}</span>
                  <span className="text-muted-foreground ml-auto max-w-[45%] truncate text-xs">
                    {item.detail}
                  </span>
                </Command.Item>
              ))}
            </Command.Group>
          ))}
        </Command.List>
        {!groups.length && (
          <p className="text-muted-foreground px-4 pt-3 pb-6 text-center">
            {searching
              ? "Searching…"
              : (found.find((result) => result.error)?.error?.message ?? "Nothing matches.")}
          </p>
        )}
      </Command>
    </Dialog>
  );
}
