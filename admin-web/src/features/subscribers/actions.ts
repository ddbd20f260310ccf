import { Download, Eraser } from "lucide-react";
import { download } from "@/api/client";
import { markDeleted } from "@/api/query-client";
import { deleteRecord, type RowOf } from "@/api/resources";
import type { Action } from "@/kit/actions/action";
import { SUBSCRIBERS } from "./resource";

/** Its subject is the list's search and filters. */
export const EXPORT: Action<object> = {
  label: "Export",
  icon: Download,
  permission: "subscribers:export",
  confirm: (selection) => ({
    title: Object.keys(selection).length ? "Export the matching subscribers?" : "Export all subscribers?",
    consequence:
      "The file holds their push endpoints, keys and IP addresses, so keep it as you would a password. The export is recorded in the audit log.",
    button: "Export CSV",
  }),
  run: (selection) => download("subscribers/export", selection, "subscribers.csv"),
};

export const ERASE: Action<RowOf<"subscribers">> = {
  label: "Erase",
  icon: Eraser,
  permission: "subscribers:erase",
  destructive: true,
  confirm: (subscriber) => ({
    title: `Erase subscriber ${SUBSCRIBERS.label(subscriber)}?`,
    consequence:
      "Pushes stop, and the endpoint, keys, IP address, location and attributes are deleted. Past pushes and clicks stay in reports, linked to nobody. No import can bring this subscriber back. This cannot be undone.",
    button: "Erase subscriber",
  }),
  run: async ({ id }, navigate) => {
    await deleteRecord(SUBSCRIBERS.name, id);
    markDeleted(`${SUBSCRIBERS.name}/${id}`);
    await navigate("/subscribers", { replace: true });
  },
  done: "Erased",
};
