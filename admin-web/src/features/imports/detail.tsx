import { useQuery } from "@tanstack/react-query";
import { Play, X } from "lucide-react";
import { call } from "@/api/client";
import { readQuery } from "@/api/resources";
import type { Action } from "@/kit/actions/action";
import { ActionButtons } from "@/kit/actions/action-buttons";
import { Page } from "@/kit/page";
import { Loaded } from "@/kit/states";
import { StatusBadge } from "@/kit/ui/badge";
import { Draft } from "./draft";
import { Outcome } from "./outcome";
import { IMPORTS, isRunning, pathOf, type Import } from "./resource";

const ACTIONS: Action<Import>[] = [
  {
    label: "Resume",
    icon: Play,
    when: ({ status }) => status === "failed",
    run: (record) => call("POST", pathOf(record, "start")),
    done: "Resumed",
  },
  {
    label: "Cancel import",
    icon: X,
    destructive: true,
    when: ({ status }) => ["draft", "importing", "failed"].includes(status),
    confirm: ({ name, started_at }) => ({
      title: `Cancel the import of “${name}”?`,
      consequence: started_at
        ? "Those who were added so far stay. The rest of the file is deleted; upload it again to add them."
        : "Nobody has been added. The uploaded file is deleted.",
      button: "Cancel import",
    }),
    run: (record) => call("POST", pathOf(record, "cancel")),
    done: "Cancelled",
  },
];

const isChanging = (record?: Import) =>
  record && (isRunning(record) || (record.confirmed_at && record.held_subscribers));

export function ImportPage({ id }: { id: string }) {
  const query = useQuery({
    ...readQuery<Import>(`${IMPORTS.name}/${encodeURIComponent(id)}`),
    refetchInterval: ({ state }) => (isChanging(state.data) ? 1000 : 60_000),
  });
  return (
    <Page
      title={query.data?.name ?? "Import"}
      parent={{ title: "Imports", to: `/${IMPORTS.name}` }}
      badge={query.data && <StatusBadge status={query.data.status} />}
      actions={query.data && <ActionButtons actions={ACTIONS} subject={query.data} />}
    >
      <Loaded query={query} skeleton="h-64">
        {(record) => (record.status === "draft" ? <Draft record={record} /> : <Outcome record={record} />)}
      </Loaded>
    </Page>
  );
}
