/** Notifications roughly as Chrome draws them. The colours are the operating systems', whatever the theme. */
import { Bell, ChevronUp, Ellipsis, X } from "lucide-react";
import type { ReactNode } from "react";
import { Picture } from "./picture";

export interface Notification {
  title: string;
  body: string;
  icon_url: string | null;
  image_url: string | null;
  buttons: { title: string }[];
}

const SITE = "publisher.example";

export function NotificationPreview({ notification }: { notification: Notification }) {
  const shown = { ...notification, title: notification.title || "Title" };
  return (
    <div className="grid grid-cols-1 gap-4">
      <Stage label="Desktop preview" backdrop="from-sky-700 to-indigo-950">
        <Desktop {...shown} />
      </Stage>
      <Stage label="Android preview" backdrop="from-teal-700 to-slate-900">
        <Android {...shown} />
      </Stage>
      <p className="text-muted-foreground text-xs">
        An approximation: devices cut text at different lengths, and macOS, Firefox and Safari show no large
        image.
      </p>
    </div>
  );
}

function Stage({ label, backdrop, children }: { label: string; backdrop: string; children: ReactNode }) {
  return (
    <figure aria-label={label} className="space-y-1.5">
      <figcaption className="text-muted-foreground text-xs font-medium">{label}</figcaption>
      <div className={`rounded-lg bg-linear-to-br p-4 wrap-anywhere *:mx-auto *:max-w-90 ${backdrop}`}>
        {children}
      </div>
    </figure>
  );
}

function Desktop({ title, body, icon_url, image_url, buttons }: Notification) {
  return (
    <div className="overflow-hidden rounded-lg bg-zinc-800 text-zinc-300 shadow-xl">
      {image_url && <Picture url={image_url} className="aspect-2/1 w-full" />}
      <div className="space-y-2.5 p-3">
        <div className="flex items-center gap-2 text-xs">
          <Bell className="size-3.5" />
          <span className="mr-auto">Chrome</span>
          <Ellipsis />
          <X />
        </div>
        <div className="flex gap-3">
          {icon_url && <Picture url={icon_url} className="size-12" />}
          <div className="min-w-0">
            <p dir="auto" className="line-clamp-2 font-semibold text-white">
              {title}
            </p>
            <p dir="auto" className="line-clamp-4">
              {body}
            </p>
            <p className="text-xs text-zinc-400">{SITE}</p>
          </div>
        </div>
        <div className="flex gap-2 empty:hidden">
          {buttons.map((button, index) => (
            <span
              key={index}
              className="flex-1 truncate rounded bg-zinc-700 px-2 py-1 text-center text-white"
            >
              {button.title || "Button"}
            </span>
          ))}
        </div>
      </div>
    </div>
  );
}

function Android({ title, body, icon_url, image_url, buttons }: Notification) {
  return (
    <div className="flex gap-3 rounded-3xl bg-slate-50 p-3.5 text-slate-600 shadow-xl">
      <span className="grid size-6 shrink-0 place-items-center rounded-full bg-slate-600 text-white">
        <Bell className="size-3.5" />
      </span>
      <div className="min-w-0 flex-1 space-y-1.5">
        <div className="flex h-6 items-center justify-between text-xs">
          <span className="truncate">Chrome · {SITE} · now</span>
          <ChevronUp />
        </div>
        <div className="flex justify-between gap-3">
          <div className="min-w-0">
            <p dir="auto" className="truncate font-semibold text-slate-900">
              {title}
            </p>
            <p dir="auto" className={image_url ? "line-clamp-2" : "line-clamp-5"}>
              {body}
            </p>
          </div>
          {icon_url && <Picture url={icon_url} className="size-10 rounded-lg" />}
        </div>
        {image_url && <Picture url={image_url} className="aspect-2/1 w-full rounded-xl" />}
        <div className="flex gap-5 pt-1 font-medium text-teal-800 empty:hidden">
          {buttons.map((button, index) => (
            <span key={index} className="truncate">
              {button.title || "Button"}
            </span>
          ))}
        </div>
      </div>
    </div>
  );
}
