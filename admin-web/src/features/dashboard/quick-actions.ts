/** What can be done from a row. Nothing asks first, and every change can be undone. */
import { Bug, ChevronsDown, ChevronsUp, ClipboardList, Copy, Pause, Play } from "lucide-react";
import { answer, api, call, type Schemas } from "@/api/client";
import { setStatus, updateRecord, type RowOf } from "@/api/resources";
import { copyBlocklist, PLACEMENT_DIMENSIONS } from "@/features/blocklists/changes";
import { hasCaps } from "@/features/campaigns/resource";
import type { Action } from "@/kit/actions/action";
import { offerUndo } from "@/kit/actions/undo";
import { toast } from "@/kit/ui/toasts";

export type Standing = Schemas["Standing"];

type Noun = "source" | "campaign" | "creative";

const CAP_STEP_PERCENT = 20;

const read = <Kind extends Noun>(noun: Kind, id: string) => call<RowOf<`${Kind}s`>>("GET", `${noun}s/${id}`);

function changedSince(name: string): never {
  throw new Error(`“${name}” has been changed again since, so it was left as it is.`);
}

function statusActions(noun: Noun, afterPausing: string): Action<Standing>[] {
  const change = (verb: string, from: string, to: string, note = ""): Omit<Action<Standing>, "icon"> => ({
    label: `${verb} ${noun}`,
    permission: noun === "source" ? "sources:write" : "campaigns:write",
    when: (row) => row.status === from,
    async run(row) {
      const [id, name] = [row[`${noun}_id`] ?? "", row[`${noun}_name`] ?? ""];
      // The row may be some seconds old, and an undo has to bring back what was really there.
      if ((await read(noun, id)).status !== from) changedSince(name);
      await setStatus(`${noun}s`, [id], to);
      await offerUndo(`${verb}d “${name}”. ${note}`, async () =>
        (await read(noun, id)).status === to ? setStatus(`${noun}s`, [id], from) : changedSince(name),
      );
    },
  });
  return [
    { ...change("Pause", "active", "paused", afterPausing), icon: Pause },
    { ...change("Activate", "paused", "active"), icon: Play },
  ];
}

const capAction = (percent: number): Action<Standing> => ({
  label: `${percent < 0 ? "Reduce" : "Increase"} caps by ${Math.abs(percent)}%`,
  icon: percent < 0 ? ChevronsDown : ChevronsUp,
  permission: "campaigns:write",
  async run({ campaign_id }, navigate) {
    const before = await read("campaign", campaign_id ?? "");
    const { id, name } = before;
    if (!hasCaps(before)) {
      toast("This campaign has no caps yet. Set one here.");
      return navigate(`/campaigns/${id}/limits`);
    }
    const after = await answer(
      api.POST("/api/v1/campaigns/{id}/scale", { params: { path: { id } }, body: { percent } }),
    );
    const daily = before.caps.daily
      ? ` The daily cap is now ${after.caps.daily?.toLocaleString("en-US")}.`
      : "";
    // Scaling back would round, so the earlier caps themselves are restored.
    await offerUndo(`${percent < 0 ? "Reduced" : "Increased"} the caps of “${name}”.${daily}`, async () =>
      JSON.stringify((await read("campaign", id)).caps) === JSON.stringify(after.caps)
        ? updateRecord("campaigns", id, { caps: before.caps })
        : changedSince(name),
    );
  },
});

const CLONE: Action<Standing> = {
  label: "Clone campaign",
  icon: Copy,
  permission: "campaigns:write",
  async run({ campaign_id }) {
    const path = { id: campaign_id ?? "" };
    const { id, name } = await answer(api.POST("/api/v1/campaigns/{id}/clone", { params: { path } }));
    await offerUndo(
      `Made the draft “${name}”.`,
      async () =>
        (await read("campaign", id)).status === "draft"
          ? setStatus("campaigns", [id], "archived")
          : changedSince(name),
      "The copy is archived",
    );
  },
};

const debugAction = (key: "source_id" | "campaign_id"): Action<Standing> => ({
  label: "Trace its postbacks",
  icon: Bug,
  permission: "postbacks:read",
  run: (row, navigate) => navigate(`/postbacks?${key}=${row[key]}`),
});

const COPY_BLOCKLIST: Action<Standing> = {
  label: "Copy the source’s blocklist",
  icon: ClipboardList,
  run: (row) =>
    copyBlocklist(
      row.source_id ?? "",
      PLACEMENT_DIMENSIONS.find(({ value }) => value in row)?.value ?? "subid",
    ),
};

export const QUICK_ACTIONS: Record<string, Action<Standing>[]> = {
  source: [...statusActions("source", "Stop its traffic at the ad network too."), debugAction("source_id")],
  placement: [COPY_BLOCKLIST, debugAction("source_id")],
  campaign: [
    ...statusActions("campaign", "Its launches and its schedule wait."),
    capAction(-CAP_STEP_PERCENT),
    capAction(CAP_STEP_PERCENT),
    CLONE,
    debugAction("campaign_id"),
  ],
  creative: [...statusActions("creative", "Launches pass it over."), debugAction("campaign_id")],
  country: [],
};
