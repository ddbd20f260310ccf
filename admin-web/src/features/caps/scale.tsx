import { Scaling } from "lucide-react";
import { answer, api } from "@/api/client";
import { hasCaps, type Campaign } from "@/features/campaigns/resource";
import type { Action } from "@/kit/actions/action";
import { NumberField } from "@/kit/form/fields";
import { FormDialog } from "@/kit/form/form";
import { toast } from "@/kit/ui/toasts";
import { useUrlState, withParams } from "@/kit/url-state";

export const SCALE: Action<Campaign> = {
  label: "Scale caps",
  icon: Scaling,
  permission: "campaigns:write",
  when: hasCaps,
  run: (_, navigate) => navigate(withParams(location.search, { scale: "caps" })),
};

/** What `SCALE` opens. */
export function ScaleDialog({ campaign: { id } }: { campaign: Campaign }) {
  const [params, change] = useUrlState();
  const close = () => change({ scale: undefined });

  async function scale(body: { percent: number }) {
    await answer(api.POST("/api/v1/campaigns/{id}/scale", { params: { path: { id } }, body }));
    toast(`Caps ${body.percent < 0 ? "lowered" : "raised"} by ${Math.abs(body.percent)}%`);
    close();
  }

  if (!params.has("scale")) return null;
  return (
    <FormDialog
      title="Scale caps"
      description="Changes the total, daily, hourly, publisher, country and channel caps together. A running launch follows within a second."
      placement="center"
      defaults={{ percent: 20 }}
      submitLabel="Scale"
      onSubmit={scale}
      onClose={close}
    >
      <NumberField
        name="percent"
        label="Change in percent"
        hint="20 raises them by a fifth, and -50 halves them."
      />
    </FormDialog>
  );
}
