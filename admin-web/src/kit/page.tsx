import { ChevronRight } from "lucide-react";
import { Suspense, useEffect, type ComponentType, type ReactNode } from "react";
import { Link, useParams } from "react-router";
import { useCan, type Permission } from "@/api/session";
import { Skeleton } from "./states";
import { TextLink } from "./ui/button";
import { cn } from "./ui/cn";

interface PageProps {
  title: string;
  parent?: { title: string; to: string };
  /** Beside the title, such as a status. */
  badge?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, parent, badge, actions, children }: PageProps) {
  useEffect(() => {
    document.title = `${title} · Push Booster`;
  }, [title]);
  return (
    <div className="flex flex-col gap-3 p-3 md:px-5 md:py-4">
      <header className="flex min-h-8 flex-wrap items-center justify-between gap-2">
        <div className="flex max-w-full min-w-0 items-center gap-2">
          {parent && (
            <span className="text-muted-foreground flex min-w-0 items-center gap-1 max-md:hidden">
              <TextLink to={parent.to} className="max-w-64 truncate">
                {parent.title}
              </TextLink>
              <ChevronRight />
            </span>
          )}
          <h1 className="truncate text-lg font-semibold tracking-tight">{title}</h1>
          {badge}
        </div>
        <div className="flex flex-wrap items-center gap-2">{actions}</div>
      </header>
      {children}
    </div>
  );
}

export interface Tab<Props> {
  /** The first tab's is empty. */
  path: string;
  title: string;
  view: ComponentType<Props>;
  permission?: Permission;
}

interface TabsProps<Props> {
  base: string;
  tabs: Tab<Props>[];
  props: Props;
}

const reveal = (link: HTMLElement | null) =>
  void link?.scrollIntoView({ block: "nearest", inline: "center" });

/** For a screen whose path ends in `:tab?`. */
export function Tabs<Props extends object>({ base, tabs, props }: TabsProps<Props>) {
  const { tab: path } = useParams();
  const can = useCan();
  const allowed = tabs.filter((tab) => can(tab.permission));
  const current = allowed.find((tab) => tab.path === path) ?? allowed[0];
  return (
    <>
      <nav
        aria-label="Sections"
        className="flex gap-5 overflow-x-auto shadow-[inset_0_-1px_var(--color-border)]"
      >
        {allowed.map((tab) => (
          <Link
            key={tab.path}
            to={tab.path ? `${base}/${tab.path}` : base}
            ref={tab === current ? reveal : undefined}
            aria-current={tab === current ? "page" : undefined}
            className={cn(
              "border-b-2 py-2 font-medium whitespace-nowrap -outline-offset-2",
              tab === current
                ? "border-primary"
                : "text-muted-foreground hover:text-foreground border-transparent",
            )}
          >
            {tab.title}
          </Link>
        ))}
      </nav>
      <Suspense fallback={<Skeleton />}>{current && <current.view {...props} />}</Suspense>
    </>
  );
}
