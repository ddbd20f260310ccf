import type { ReactNode } from "react";
import { Picture } from "@/features/creatives/picture";

interface SampleAdProps {
  title: string;
  body: string;
  url: string;
  icon: string | null;
  problem: string;
  badge: ReactNode;
  children?: ReactNode;
}

/** An item or a bid, as a trial read it. */
export function SampleAd({ title, body, url, icon, problem, badge, children }: SampleAdProps) {
  return (
    <li className="flex gap-3 py-2.5">
      <Picture url={icon} className="size-10 rounded" />
      <div className="min-w-0 flex-1 space-y-0.5">
        <div className="flex items-start justify-between gap-2">
          <p className="font-medium wrap-anywhere">{title || "No title"}</p>
          {badge}
        </div>
        <p className="line-clamp-2 wrap-anywhere empty:hidden">{body}</p>
        <p className="text-muted-foreground truncate text-xs" title={url}>
          {url}
        </p>
        <p className="text-bad text-xs wrap-anywhere empty:hidden">{problem}</p>
        {children}
      </div>
    </li>
  );
}

export function RawText({ label, text, open }: { label: string; text: string; open?: boolean }) {
  return text ? (
    <details open={open} className="text-xs">
      <summary className="text-link cursor-pointer py-1">{label}</summary>
      <pre className="bg-muted rounded-md p-2 break-all whitespace-break-spaces">{text}</pre>
    </details>
  ) : null;
}
