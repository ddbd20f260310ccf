import { useEffect, useEffectEvent, useId, useState } from "react";
import { useFormContext } from "react-hook-form";
import { useList } from "@/api/resources";
import { humanize } from "@/kit/format";
import { Select } from "@/kit/ui/input";
import { useUrlState } from "@/kit/url-state";
import { filledWith, TEMPLATES, type Template, type TemplateKind } from "./resource";

interface TemplatePickerProps {
  kind: TemplateKind;
  label?: string;
  /** The record takes the template's name, unless it has one of its own. */
  lendsName?: boolean;
  /** Offered for a record that exists, too. */
  always?: boolean;
}

/** Fills the surrounding form from a template. `?template=<id>` chooses one at the start. */
export function TemplatePicker({
  kind,
  label = "Start from a template",
  lendsName,
  always,
}: TemplatePickerProps) {
  const id = useId();
  const [params, change] = useUrlState();
  const { reset, getValues, formState } = useFormContext();
  const templates = useList(TEMPLATES.name, { kind: [kind], sort: "name", limit: 500 }).data?.items ?? [];
  const [picked, setPicked] = useState<string>();
  const [linked] = useState(params.get("template"));
  const chosen = templates.find((template) => template.id === (picked ?? linked));

  function fill(template?: Template, earlier?: Template) {
    const blank: Record<string, unknown> = formState.defaultValues ?? {};
    const values = getValues();
    for (const name of Object.keys(earlier?.values ?? {})) values[name] = blank[name];
    if (lendsName && (!values.name || values.name === earlier?.name)) values.name = template?.name ?? "";
    reset({ ...values, ...filledWith(blank, template?.values ?? {}) }, { keepDefaultValues: true });
  }

  const followLink = useEffectEvent(() => {
    fill(chosen);
    change({ template: undefined });
  });
  const arrived = picked === undefined && !!chosen;
  useEffect(() => void (arrived && followLink()), [arrived]);

  if (!templates.length || !(always || params.get("edit") === "new")) return null;
  const unseen = Object.keys(chosen?.values ?? {}).filter(
    (name) => !(name in (formState.defaultValues ?? {})),
  );
  return (
    <div className="flex min-w-0 flex-col gap-1">
      <label htmlFor={id} className="self-start font-medium">
        {label}
      </label>
      <Select
        id={id}
        options={[
          { value: "", label: "None" },
          ...templates.map(({ id, name }) => ({ value: id, label: name })),
        ]}
        value={chosen?.id ?? ""}
        onChange={({ target }) => {
          setPicked(target.value);
          fill(
            templates.find((template) => template.id === target.value),
            chosen,
          );
        }}
      />
      <p className="text-muted-foreground text-xs empty:hidden">
        {chosen?.description}
        {unseen.length > 0 && ` It also sets: ${unseen.map(humanize).join(", ")}.`}
      </p>
    </div>
  );
}
