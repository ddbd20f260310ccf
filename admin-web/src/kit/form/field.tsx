import { use, useEffect, useId, type ReactNode } from "react";
import { useController } from "react-hook-form";
import { ShownFields } from "./form";

export interface FieldProps {
  /** The API's name for it, with dots for nesting: `filters.countries`. */
  name: string;
  label: string;
  hint?: ReactNode;
}

interface Control {
  id: string;
  ref: (element: HTMLElement | null) => void;
  onBlur: () => void;
  "aria-invalid": boolean;
  "aria-describedby": string;
}

type Render<Value> = (control: Control, value: Value, onChange: (value: Value) => void) => ReactNode;

/** The label, hint and error around any control. Build new kinds of field on it. */
export function Field<Value>({ name, label, hint, children }: FieldProps & { children: Render<Value> }) {
  const id = useId();
  const shown = use(ShownFields);
  const { field, fieldState } = useController({ name });
  const error = fieldState.error?.message;

  useEffect(() => {
    shown.add(name);
    return () => void shown.delete(name);
  }, [shown, name]);

  const control = {
    id,
    ref: field.ref,
    onBlur: field.onBlur,
    "aria-invalid": !!error,
    "aria-describedby": `${id}-note`,
  };
  return (
    <div className="flex min-w-0 flex-col gap-1">
      <label htmlFor={id} className="self-start font-medium">
        {label}
      </label>
      {children(control, field.value as Value, field.onChange)}
      <p
        id={`${id}-note`}
        aria-live="polite"
        className={`text-xs wrap-anywhere empty:hidden ${error ? "text-bad" : "text-muted-foreground"}`}
      >
        {error ?? hint}
      </p>
    </div>
  );
}

/** Fields side by side where there is room. */
export function FieldRow({ children }: { children: ReactNode }) {
  return <div className="grid gap-4 sm:grid-cols-2">{children}</div>;
}

export function FieldGroup({ title, children }: { title: string; children: ReactNode }) {
  return (
    <div role="group" aria-label={title} className="space-y-4 border-t pt-4">
      <p className="text-muted-foreground text-xs font-semibold tracking-wide uppercase">{title}</p>
      {children}
    </div>
  );
}
