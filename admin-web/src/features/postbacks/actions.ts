import { RotateCw } from "lucide-react";
import { call } from "@/api/client";
import type { Action } from "@/kit/actions/action";
import type { Postback, Selection } from "./resource";

export const reprocess = (body: Selection) => call("POST", "postbacks/reprocess", { body });

const SHARED = {
  icon: RotateCw,
  permission: "postbacks:reprocess",
  done: "Reprocessing. The list follows in a moment.",
} as const;

export const REPROCESS: Action<Postback[]> = {
  ...SHARED,
  label: "Reprocess",
  run: (postbacks) => reprocess({ id: postbacks.map((postback) => postback.id) }),
};

export const REPROCESS_MATCHING: Action<Selection> = {
  ...SHARED,
  label: "Reprocess all",
  confirm: () => ({
    title: "Reprocess every matching postback?",
    consequence:
      "They are read again by today’s mappings, and reports change to suit. Nothing is counted twice.",
    button: "Reprocess",
  }),
  run: reprocess,
};
