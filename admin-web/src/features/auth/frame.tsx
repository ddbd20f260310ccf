import type { ReactNode } from "react";
import { SURFACE } from "@/kit/ui/card";
import { cn } from "@/kit/ui/cn";

export function Frame({ title, children }: { title: string; children: ReactNode }) {
  return (
    <main className="mx-auto max-w-sm space-y-5 px-4 pt-[18dvh]">
      <p className="flex items-center justify-center gap-2.5 text-lg font-semibold tracking-tight">
        <img src="/favicon.svg" alt="" className="size-8" />
        Push Booster
      </p>
      <div className={cn(SURFACE, "space-y-3 p-6")}>
        <h1 className="text-base font-semibold">{title}</h1>
        {children}
      </div>
    </main>
  );
}
