import type { ComponentProps } from "react";
import { cn } from "./cn";

// Below 16 pixels, phones zoom in on a focused input.
export const CONTROL =
  "border-input bg-card placeholder:text-muted-foreground aria-invalid:border-bad min-h-9 w-full min-w-0 rounded-md border px-2.5 text-base shadow-xs focus-visible:-outline-offset-1 disabled:bg-muted md:min-h-8 md:text-sm";

export function Input({ className, ...props }: ComponentProps<"input">) {
  return <input className={cn(CONTROL, className)} {...props} />;
}

export function Textarea({ className, ...props }: ComponentProps<"textarea">) {
  return (
    <textarea className={cn(CONTROL, "field-sizing-content py-1.5 md:min-h-14", className)} {...props} />
  );
}

export interface Option {
  value: string;
  label: string;
  detail?: string;
}

type SelectProps = ComponentProps<"select"> & { options: readonly Option[] };

export function Select({ options, className, ...props }: SelectProps) {
  return (
    <select className={cn(CONTROL, "px-1.5", className)} {...props}>
      {options.map(({ value, label }) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </select>
  );
}
