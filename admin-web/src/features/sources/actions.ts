import { Copy, KeyRound } from "lucide-react";
import { answer, api } from "@/api/client";
import { saveAsTemplate } from "@/features/templates/resource";
import type { Action } from "@/kit/actions/action";
import { forOne } from "@/kit/resource";
import { SOURCE_STATUS_ACTIONS, SOURCES, type Source } from "./resource";

export const CLONE: Action<Source> = {
  label: "Clone",
  icon: Copy,
  permission: "sources:write",
  done: "Cloned, with a snippet of its own",
  async run({ id }, navigate) {
    const copy = await answer(api.POST("/api/v1/sources/{id}/clone", { params: { path: { id } } }));
    await navigate(`${SOURCES.link(copy)}/settings`);
  },
};

const REGENERATE_KEY: Action<Source> = {
  label: "Regenerate public key",
  icon: KeyRound,
  permission: "sources:write",
  destructive: true,
  done: "Regenerated. Install the new snippet.",
  confirm: ({ name }) => ({
    title: `Regenerate the public key of “${name}”?`,
    consequence:
      "Every installed snippet stops working until you replace it. Existing subscribers go on receiving. This cannot be undone.",
    button: "Regenerate key",
  }),
  async run(source, navigate) {
    await answer(api.POST("/api/v1/sources/{id}/regenerate-key", { params: { path: { id: source.id } } }));
    await navigate(`${SOURCES.link(source)}/install`);
  },
};

export const SOURCE_ACTIONS = [
  CLONE,
  saveAsTemplate("source"),
  ...SOURCE_STATUS_ACTIONS.map(forOne),
  REGENERATE_KEY,
];
