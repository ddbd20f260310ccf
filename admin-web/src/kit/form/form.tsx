import { zodResolver } from "@hookform/resolvers/zod";
import { createContext, useEffect, useEffectEvent, useRef, useState, type ReactNode } from "react";
import { FormProvider, useForm, useFormState, type FieldValues } from "react-hook-form";
import * as z from "zod/mini";
import { ApiError, messageOf } from "@/api/errors";
import { refreshAll } from "@/api/query-client";
import { humanize } from "../format";
import { Notice } from "../states";
import { Button } from "../ui/button";
import { cn } from "../ui/cn";
import { Dialog, DialogBody, DialogFooter, type DialogProps } from "../ui/dialog";
import { confirmDiscarding, useLeaveGuard } from "./unsaved";

// Otherwise zod probes for `eval`, which the content security policy reports.
z.config({ jitless: true });

export const required = (message = "This is required.") => z.string(message).check(z.regex(/\S/, message));

/** The names of the fields on screen, each of which can show an error. */
export const ShownFields = createContext(new Set<string>());

export interface FormOptions<Values> {
  defaults: Values;
  /** Checks that need no server. The server's own verdict appears at the same fields. */
  rules?: { [Name in keyof Values]?: z.ZodMiniType };
  /** Save only `changed` in an update, so that a colleague's change to another field survives. */
  onSubmit: (values: Values, changed: Partial<Values>) => Promise<unknown>;
  submitLabel?: string;
  readOnly?: boolean;
  children: ReactNode;
}

function useSubmission<Values extends object>({ defaults, rules, onSubmit }: FormOptions<Values>) {
  const [shown] = useState(() => new Set<string>());
  const form = useForm<FieldValues>({
    defaultValues: defaults,
    resolver: zodResolver(z.looseObject((rules ?? {}) as Record<string, z.ZodMiniType>)),
  });
  const { isDirty } = form.formState;
  useLeaveGuard(isDirty);

  function showFailure(error: unknown) {
    const problems = error instanceof ApiError ? error.problem.fields : [];
    const homeless = problems.length ? [] : [messageOf(error)];
    for (const [index, { field, message }] of problems.entries()) {
      // An error in `domain_allowlist.2` belongs to the field `domain_allowlist`.
      const name = [...shown].find((one) => field === one || field.startsWith(`${one}.`));
      if (name) form.setError(name, { message }, { shouldFocus: index === 0 });
      else homeless.push(`${humanize(field)}: ${message}`);
    }
    if (homeless.length) form.setError("root.server", { message: homeless.join(" ") });
  }

  const submit = form.handleSubmit(async (values) => {
    const initial = form.formState.defaultValues ?? {};
    const changed = Object.entries(values).filter(
      ([name, value]) => JSON.stringify(value) !== JSON.stringify(initial[name]),
    );
    try {
      await onSubmit(values as Values, Object.fromEntries(changed) as Partial<Values>);
      form.reset(values);
      void refreshAll();
    } catch (error) {
      showFailure(error);
    }
  });
  return { form, shown, submit, isDirty };
}

type Submission = ReturnType<typeof useSubmission>;

function FormFrame({
  submission,
  className,
  children,
}: {
  submission: Submission;
  className: string;
  children: ReactNode;
}) {
  return (
    <FormProvider {...submission.form}>
      <ShownFields value={submission.shown}>
        <form
          noValidate
          className={className}
          onSubmit={(event) => {
            // React passes events up through portals, to any form that a dialog was opened from.
            event.stopPropagation();
            void submission.submit(event);
          }}
          onKeyDown={(event) => {
            if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
              event.currentTarget.querySelector<HTMLElement>("[type=submit]")?.click();
            }
          }}
        >
          {children}
        </form>
      </ShownFields>
    </FormProvider>
  );
}

function FormError() {
  const message = useFormState().errors.root?.server?.message;
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => void box.current?.scrollIntoView({ block: "nearest" }), [message]);
  return message ? (
    <div ref={box}>
      <Notice tone="bad">{message}</Notice>
    </div>
  ) : null;
}

function Submit({ label = "Save", disabled }: { label?: string; disabled?: boolean }) {
  return (
    <Button type="submit" variant="primary" busy={useFormState().isSubmitting} disabled={disabled}>
      {label}
    </Button>
  );
}

/** A form that is part of a page. */
export function Form<Values extends object>(options: FormOptions<Values>) {
  const submission = useSubmission(options);
  // Shows what the server made of a saved value, and colleagues' changes, but never over the user's edits.
  const follow = useEffectEvent(() => submission.isDirty || submission.form.reset(options.defaults));
  const stored = JSON.stringify(options.defaults);
  useEffect(() => void follow(), [stored]);
  return (
    <FormFrame submission={submission} className="space-y-3">
      <fieldset disabled={options.readOnly} className="min-w-0">
        {options.children}
      </fieldset>
      <FormError />
      {!options.readOnly && (
        <div
          className={cn(
            "bg-background flex items-center gap-2 py-2",
            submission.isDirty && "sticky bottom-0",
          )}
        >
          <Submit label={options.submitLabel} disabled={!submission.isDirty} />
          {submission.isDirty && <Button onClick={() => submission.form.reset()}>Discard changes</Button>}
        </div>
      )}
    </FormFrame>
  );
}

export function FormDialog<Values extends object>(props: FormOptions<Values> & Omit<DialogProps, "bare">) {
  const { title, description, placement = "right", onClose, readOnly } = props;
  const submission = useSubmission(props);

  const close = () => (submission.isDirty ? confirmDiscarding(onClose) : onClose());

  return (
    <Dialog title={title} description={description} placement={placement} onClose={close}>
      <FormFrame submission={submission} className="flex min-h-0 flex-1 flex-col">
        <DialogBody className={placement === "center" ? "pt-1" : undefined}>
          <fieldset disabled={readOnly} className="min-w-0 space-y-4">
            {props.children}
          </fieldset>
          <FormError />
        </DialogBody>
        <DialogFooter>
          <Button onClick={close}>{readOnly ? "Done" : "Cancel"}</Button>
          {!readOnly && <Submit label={props.submitLabel} />}
        </DialogFooter>
      </FormFrame>
    </Dialog>
  );
}
