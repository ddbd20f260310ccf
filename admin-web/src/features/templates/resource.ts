import { BookmarkPlus } from "lucide-react";
import { createRecord, type RowOf } from "@/api/resources";
import type { Action } from "@/kit/actions/action";
import { defineResource } from "@/kit/resource";

export type Template = RowOf<"templates">;
export type TemplateKind = Template["kind"];

export const TEMPLATES = defineResource({
  name: "templates",
  noun: "template",
  read: "campaigns:read",
  write: "templates:write",
  label: (template) => template.name,
  link: (template) => `/templates?edit=${template.id}`,
});

export const saveAsTemplate = (
  kind: TemplateKind,
  label = "Save as template",
): Action<{ id: string; name: string }> => ({
  label,
  icon: BookmarkPlus,
  permission: TEMPLATES.write,
  run: ({ id, name }) => createRecord(TEMPLATES.name, { kind, name, from_id: id }),
  done: "Saved. Rename or edit it under Templates.",
});

const isPlainObject = (value: unknown): value is object =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** A template's values over a form's blank ones, so that each field that the form shows has a value. */
export const filledWith = (blank: Record<string, unknown>, values: Record<string, unknown>) =>
  Object.fromEntries(
    Object.entries(values).map(([name, value]) => {
      const under = blank[name];
      return [name, isPlainObject(under) && isPlainObject(value) ? { ...under, ...value } : value];
    }),
  );
