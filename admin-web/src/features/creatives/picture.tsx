import { Bell, ImageOff } from "lucide-react";
import { useState } from "react";
import { cn } from "@/kit/ui/cn";

/** An advertiser's image: the only thing that the console fetches from another host. */
export function Picture({ url, className }: { url?: string | null; className: string }) {
  const [failed, setFailed] = useState<string>();
  if (url && url !== failed && /^https?:\/\/./i.test(url)) {
    return (
      <img
        src={url}
        alt=""
        loading="lazy"
        className={cn("shrink-0 object-cover", className)}
        onError={() => setFailed(url)}
      />
    );
  }
  const Icon = url ? ImageOff : Bell;
  return (
    <span
      title={url ? "This image does not load" : undefined}
      className={cn("grid shrink-0 place-items-center bg-zinc-500/15 text-zinc-500", className)}
    >
      <Icon className="size-3.5" />
    </span>
  );
}
