/** What a screen shows while it loads, when it has nothing, and when it fails. */
import type { UseQueryResult } from "@tanstack/react-query";
import { CircleAlert, Inbox, Info, RotateCw, SearchX, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { ApiError, messageOf } from "@/api/errors";
import { TONES, type Tone } from "./ui/badge";
import { Button } from "./ui/button";
import { cn } from "./ui/cn";

/** For what still shows the last answer. The delay keeps a quick one from flickering. */
export const DIMMED_WHILE_BUSY = "transition-opacity aria-busy:opacity-60 aria-busy:delay-200";

interface EmptyProps {
  icon?: LucideIcon;
  title: string;
  /** What to do next. */
  children: ReactNode;
  action?: ReactNode;
}

export function Empty({ icon: Icon = Inbox, title, children, action }: EmptyProps) {
  return (
    <div className="m-auto flex max-w-md flex-col items-center gap-1 px-4 py-10 text-center">
      <span className="bg-muted text-muted-foreground mb-2 rounded-lg p-2.5">
        <Icon className="size-5" />
      </span>
      <p className="font-semibold">{title}</p>
      <p className="text-muted-foreground wrap-anywhere">{children}</p>
      {action && <div className="mt-3">{action}</div>}
    </div>
  );
}

export function Failure({
  error,
  retry,
  action,
}: {
  error: unknown;
  retry: () => unknown;
  action?: ReactNode;
}) {
  const missing = error instanceof ApiError && error.status === 404;
  return (
    <div role="alert">
      <Empty
        icon={missing ? SearchX : CircleAlert}
        title={missing ? "Not found" : "This could not be loaded"}
        action={
          action ?? (
            <Button icon={RotateCw} onClick={() => void retry()}>
              Try again
            </Button>
          )
        }
      >
        {messageOf(error)}
      </Empty>
    </div>
  );
}

export function Skeleton({ className }: { className?: string }) {
  return <div aria-busy className={cn("bg-muted h-40 rounded-md motion-safe:animate-pulse", className)} />;
}

export function Notice({ tone = "info", children }: { tone?: Tone; children: ReactNode }) {
  return (
    <div
      role={tone === "bad" ? "alert" : undefined}
      className={cn("flex gap-2 rounded-md px-3 py-2", TONES[tone])}
    >
      {tone === "info" ? <Info className="mt-0.5" /> : <CircleAlert className="mt-0.5" />}
      <div className="min-w-0 wrap-anywhere">{children}</div>
    </div>
  );
}

interface LoadedProps<Data> {
  query: UseQueryResult<Data>;
  /** Classes that give the placeholder the size of what is coming. */
  skeleton?: string;
  children: (data: Data) => ReactNode;
}

export function Loaded<Data>({ query, skeleton, children }: LoadedProps<Data>) {
  if (query.data !== undefined) return children(query.data);
  return query.error ? (
    <Failure error={query.error} retry={query.refetch} />
  ) : (
    <Skeleton className={skeleton} />
  );
}
