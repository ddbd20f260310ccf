import { RotateCw } from "lucide-react";
import { answer, api } from "@/api/client";
import { refreshAll } from "@/api/query-client";
import type { Action } from "@/kit/actions/action";
import { counted } from "@/kit/format";
import { toast } from "@/kit/ui/toasts";
import type { Postback } from "./resource";

const resendable = (rows: Postback[]) =>
  rows.filter((row) => row.subscriber_id && ["dead", "retrying", "delivered"].includes(row.status));

export const RESEND: Action<Postback[]> = {
  label: "Resend",
  icon: RotateCw,
  permission: "outgoing:write",
  when: (rows) => resendable(rows).length > 0,
  confirm: (rows) => ({
    title: `Resend ${counted(resendable(rows).length, "postback")}?`,
    consequence: rows.some((row) => row.status === "delivered")
      ? "The receiver has accepted some of this already, and may count it twice."
      : "The rule’s present URL is used, and the retries start afresh.",
    button: "Resend",
  }),
  async run(rows) {
    const ids = resendable(rows).map((row) => row.id);
    const { count } = await answer(api.POST("/api/v1/outgoing-postbacks/resend", { body: { ids } }));
    const left = ids.length - count;
    toast(`Queued ${counted(count, "postback")}` + (left ? `. Left out ${left}: outdated or paused.` : ""));
    await refreshAll();
  },
};
