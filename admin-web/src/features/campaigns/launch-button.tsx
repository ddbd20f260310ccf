import { useMutation } from "@tanstack/react-query";
import { Rocket } from "lucide-react";
import { useState } from "react";
import { useNavigate } from "react-router";
import { answer, api } from "@/api/client";
import { refreshAll } from "@/api/query-client";
import { useList } from "@/api/resources";
import { useCan } from "@/api/session";
import { AudienceSummary } from "@/features/audiences/summary";
import { Picture } from "@/features/creatives/picture";
import { newIdempotencyKey } from "@/features/launches/idempotency";
import { SendDialog } from "@/features/supply/send-dialog";
import { useUnsaved } from "@/kit/form/unsaved";
import { counted } from "@/kit/format";
import { Loaded, Notice } from "@/kit/states";
import { Button, TextLink } from "@/kit/ui/button";
import { Dialog, DialogBody, DialogFooter } from "@/kit/ui/dialog";
import { PreviewSteps, usePreview } from "./launch-preview";
import { CAMPAIGNS, type Campaign } from "./resource";

export function LaunchButton({ campaign }: { campaign: Campaign }) {
  const [open, setOpen] = useState(false);
  if (!useCan()("launches:operate") || !["draft", "active"].includes(campaign.status)) return null;
  const [label, Sending] = campaign.type === "custom" ? ["Send", SendDialog] : ["Launch", LaunchDialog];
  if (campaign.sequence_id ?? campaign.best_time) return null;
  return (
    <>
      <Button variant="primary" icon={Rocket} onClick={() => setOpen(true)}>
        {label}
      </Button>
      {open && <Sending campaign={campaign} close={() => setOpen(false)} />}
    </>
  );
}

function LaunchDialog({ campaign, close }: { campaign: Campaign; close: () => void }) {
  const navigate = useNavigate();
  const preview = usePreview(campaign);
  const unsaved = useUnsaved() > 0;
  const creatives = useList("creatives", {
    campaign_id: [campaign.id],
    status: ["active"],
    sort: "-weight",
    limit: 4,
  });
  const [key] = useState(newIdempotencyKey);
  const launch = useMutation({
    mutationFn: () =>
      answer(
        api.POST("/api/v1/campaigns/{id}/launches", {
          params: { path: { id: campaign.id }, header: { "idempotency-key": key } },
        }),
      ),
    async onSuccess() {
      await refreshAll();
      close();
      await navigate(CAMPAIGNS.link(campaign));
    },
  });

  return (
    <Dialog
      title={`Launch “${campaign.name}”?`}
      description="Sending starts at once. You can pause or cancel, but a push that has left cannot be recalled."
      onClose={close}
    >
      <DialogBody className="pt-1">
        {!!creatives.data?.total && preview.data?.obstacle && !launch.error && (
          <Notice tone="warn">{preview.data.obstacle}</Notice>
        )}
        {unsaved && (
          <Notice tone="warn">
            Your changes to this campaign are not saved. Save or discard them first.
          </Notice>
        )}
        {launch.error && <Notice tone="bad">{launch.error.message}</Notice>}
        <section className="space-y-2">
          <h3 className="font-semibold">
            <TextLink to={`${CAMPAIGNS.link(campaign)}/audience`} onClick={close}>
              Audience
            </TextLink>
          </h3>
          <AudienceSummary campaign={campaign} />
        </section>
        <section aria-label="Preview" className="rounded-md border p-3">
          <Loaded query={preview} skeleton="h-20">
            {(steps) => <PreviewSteps campaign={campaign} preview={steps} />}
          </Loaded>
        </section>
        <Loaded query={creatives} skeleton="h-16">
          {({ items, total }) =>
            total ? (
              <section className="space-y-2">
                <h3 className="font-semibold">{counted(total, "active creative")}</h3>
                {items.map((creative) => (
                  <div key={creative.id} className="flex items-center gap-3">
                    <Picture url={creative.icon_url} className="size-9 rounded" />
                    <div className="min-w-0">
                      <p className="truncate font-medium">{creative.title}</p>
                      <p className="text-muted-foreground truncate text-xs">{creative.target_url}</p>
                    </div>
                  </div>
                ))}
              </section>
            ) : (
              <Notice tone="warn">
                This campaign has no active creative.{" "}
                <TextLink to={`${CAMPAIGNS.link(campaign)}/creatives`} className="underline" onClick={close}>
                  Add or activate one.
                </TextLink>
              </Notice>
            )
          }
        </Loaded>
      </DialogBody>
      <DialogFooter>
        <Button onClick={close}>Go back</Button>
        <Button
          variant="primary"
          icon={Rocket}
          busy={launch.isPending}
          disabled={unsaved || !(creatives.data?.total || campaign.type === "dsp")}
          onClick={() => launch.mutate()}
        >
          Launch now
        </Button>
      </DialogFooter>
    </Dialog>
  );
}
