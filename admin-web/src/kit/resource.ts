/** How the console presents a resource, and the actions that most resources have. */
import { Archive, Pause, Pencil, Play, Trash2, type LucideIcon } from "lucide-react";
import { deleteRecord, setStatus, type ResourceName, type RowOf } from "@/api/resources";
import type { Permission } from "@/api/session";
import type { Action } from "./actions/action";
import { counted } from "./format";
import { withParams } from "./url-state";

export interface Resource<Name extends ResourceName = ResourceName> {
  name: Name;
  noun: string;
  /** Where `noun` with an "s" will not do. */
  plural?: string;
  read: Permission;
  write?: Permission;
  label(this: void, row: RowOf<Name>): string;
  /** Tells rows with the same label apart in pickers. */
  detail?(this: void, row: RowOf<Name>): string;
  link(this: void, row: RowOf<Name>): string;
}

export const defineResource = <Name extends ResourceName>(resource: Resource<Name>) => resource;

export const pluralOf = ({ noun, plural }: { noun: string; plural?: string }) => plural ?? `${noun}s`;

/** Opens the `Editor` of the current screen. */
export const editLink = (id: string) => withParams(location.search, { edit: id });

export const editAction = <Name extends ResourceName>(resource: Resource<Name>): Action<RowOf<Name>> => ({
  label: "Edit",
  icon: Pencil,
  permission: resource.write,
  run: (row, navigate) => navigate(editLink(row.id)),
});

export const deleteAction = <Name extends ResourceName>(
  resource: Resource<Name>,
  consequence: string,
): Action<RowOf<Name>> => ({
  label: "Delete",
  icon: Trash2,
  permission: resource.write,
  destructive: true,
  confirm: (row) => ({
    title: `Delete “${resource.label(row)}”?`,
    consequence: `${consequence} This cannot be undone.`,
    button: `Delete ${resource.noun}`,
  }),
  run: (row) => deleteRecord(resource.name, row.id),
  done: "Deleted",
});

export interface StatusChange {
  to: string;
  label: string;
  icon: LucideIcon;
  done: string;
  /** The statuses that it applies to. Default: every other one. */
  from?: string[];
  /** With it, the change is confirmed first. */
  consequence?: string;
}

export const ACTIVATE: StatusChange = { to: "active", label: "Activate", icon: Play, done: "Activated" };
export const PAUSE: StatusChange = {
  to: "paused",
  label: "Pause",
  icon: Pause,
  done: "Paused",
  from: ["active"],
};
export const archive = (consequence: string): StatusChange => ({
  to: "archived",
  label: "Archive",
  icon: Archive,
  done: "Archived",
  consequence,
});

/** Actions on several rows at once. Each touches only the rows that it applies to. */
export function statusActions<Name extends ResourceName>(resource: Resource<Name>, changes: StatusChange[]) {
  return changes.map(({ to, from, label, icon, done, consequence }): Action<RowOf<Name>[]> => {
    const affected = (rows: RowOf<Name>[]) =>
      rows.filter((row) => "status" in row && (from?.includes(String(row.status)) ?? row.status !== to));
    const named = ([first, ...others]: RowOf<Name>[]) =>
      first && !others.length
        ? `“${resource.label(first)}”`
        : counted(others.length + 1, resource.noun, resource.plural);
    return {
      label,
      icon,
      done,
      permission: resource.write,
      destructive: !!consequence,
      when: (rows) => affected(rows).length > 0,
      confirm: consequence
        ? (rows) => ({ title: `${label} ${named(affected(rows))}?`, consequence, button: label })
        : undefined,
      run: (rows) =>
        setStatus(
          resource.name,
          affected(rows).map((row) => row.id),
          to,
        ),
    };
  });
}

export const forOne = <Row>({ when, confirm, run, ...action }: Action<Row[]>): Action<Row> => ({
  ...action,
  when: when && ((row) => when([row])),
  confirm: confirm && ((row) => confirm([row])),
  run: (row, navigate) => run([row], navigate),
});
