import { Popover as Primitive } from "radix-ui";
import type { ReactElement, ReactNode } from "react";
import { cn } from "./cn";

export const FLOATING = "bg-card z-50 max-w-[calc(100vw-1rem)] rounded-lg border shadow-lg outline-none";
export const ITEM =
  "data-highlighted:bg-muted data-[selected=true]:bg-muted flex min-h-9 cursor-pointer items-center gap-2 rounded-md px-2 outline-none md:min-h-7.5";

interface PopoverProps extends Primitive.PopoverProps {
  label: string;
  trigger: ReactElement;
  align?: "start" | "end";
  className?: string;
  children: ReactNode;
}

export function Popover({ label, trigger, align = "start", className, children, ...root }: PopoverProps) {
  return (
    <Primitive.Root {...root}>
      <Primitive.Trigger asChild>{trigger}</Primitive.Trigger>
      <Primitive.Portal>
        <Primitive.Content
          aria-label={label}
          align={align}
          sideOffset={4}
          collisionPadding={8}
          className={cn(
            FLOATING,
            "flex max-h-(--radix-popover-content-available-height) flex-col",
            className,
          )}
        >
          {children}
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}
