import { X } from "lucide-react";
import { Dialog as Primitive } from "radix-ui";
import { useState, type ReactNode } from "react";
import { IconButton } from "./button";
import { cn } from "./cn";

const PLACEMENTS = {
  center: "inset-x-3 top-[10dvh] mx-auto max-h-[80dvh] max-w-lg rounded-xl border",
  right: "inset-y-0 right-0 w-full max-w-xl border-l",
  wide: "inset-y-0 right-0 w-full max-w-5xl border-l",
  left: "inset-y-0 left-0 w-64 border-r",
};

export interface DialogProps {
  title: string;
  description?: ReactNode;
  placement?: keyof typeof PLACEMENTS;
  /** Keeps the title for screen readers only. */
  bare?: boolean;
  onClose: () => void;
  children: ReactNode;
}

/** Open for as long as it is rendered. */
export function Dialog({ title, description, placement = "center", bare, onClose, children }: DialogProps) {
  // Radix returns the focus only to a trigger of its own.
  const [opener] = useState(() => document.activeElement as HTMLElement | null);
  return (
    <Primitive.Root open onOpenChange={onClose}>
      <Primitive.Portal>
        <Primitive.Overlay className="fixed inset-0 z-40 bg-black/40" />
        <Primitive.Content
          {...(description ? {} : { "aria-describedby": undefined })}
          onCloseAutoFocus={() => document.activeElement === document.body && opener?.focus()}
          className={cn("bg-card fixed z-40 flex flex-col shadow-2xl outline-none", PLACEMENTS[placement])}
        >
          <div
            className={
              bare ? "sr-only" : cn("space-y-1 py-4 pr-12 pl-5", placement !== "center" && "border-b")
            }
          >
            <Primitive.Title className="text-base font-semibold wrap-anywhere">{title}</Primitive.Title>
            {description && (
              <Primitive.Description className="text-muted-foreground wrap-anywhere">
                {description}
              </Primitive.Description>
            )}
          </div>
          {children}
          {!bare && (
            <IconButton label="Close" icon={X} onClick={onClose} className="absolute top-3 right-3" />
          )}
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}

export function DialogBody({ className, children }: { className?: string; children: ReactNode }) {
  return <div className={cn("min-h-0 flex-1 space-y-4 overflow-y-auto p-5", className)}>{children}</div>;
}

export function DialogFooter({ children }: { children: ReactNode }) {
  return <div className="flex flex-wrap items-center justify-end gap-2 border-t px-5 py-3">{children}</div>;
}
