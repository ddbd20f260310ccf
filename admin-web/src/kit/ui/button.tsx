import { cva, type VariantProps } from "class-variance-authority";
import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";
import { Link, type LinkProps } from "react-router";
import { cn } from "./cn";

export const buttonVariants = cva(
  "inline-flex shrink-0 items-center justify-center gap-1.5 rounded-md font-medium whitespace-nowrap transition-colors disabled:opacity-50",
  {
    variants: {
      variant: {
        primary: "bg-primary text-white shadow-xs hover:brightness-110",
        outline: "bg-card hover:bg-muted border-input border shadow-xs",
        ghost: "text-muted-foreground hover:bg-muted hover:text-foreground",
        destructive: "bg-destructive text-white shadow-xs hover:brightness-110",
      },
      size: { default: "h-9 px-3 md:h-8", small: "h-9 px-2.5 md:h-7", icon: "size-9 md:size-7" },
    },
    defaultVariants: { variant: "outline", size: "default" },
  },
);

type Look = VariantProps<typeof buttonVariants> & { icon?: LucideIcon };
export type ButtonProps = ComponentProps<"button"> & Look & { busy?: boolean };

export function Button({
  variant,
  size,
  icon: Icon,
  busy,
  disabled,
  className,
  children,
  ...props
}: ButtonProps) {
  return (
    <button
      type="button"
      disabled={busy || disabled}
      className={cn(buttonVariants({ variant, size }), className)}
      {...props}
    >
      {busy ? <LoaderCircle className="animate-spin" /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({ label, ...props }: ButtonProps & { label: string }) {
  return <Button variant="ghost" size="icon" aria-label={label} title={label} {...props} />;
}

export function ButtonLink({ variant, size, icon: Icon, className, children, ...props }: LinkProps & Look) {
  return (
    <Link className={cn(buttonVariants({ variant, size }), className)} {...props}>
      {Icon && <Icon />}
      {children}
    </Link>
  );
}

export function TextLink({ className, ...props }: LinkProps) {
  return <Link className={cn("hover:text-link underline-offset-2 hover:underline", className)} {...props} />;
}
