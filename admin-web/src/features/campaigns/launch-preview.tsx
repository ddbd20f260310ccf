import { useQuery } from "@tanstack/react-query";
import type { Schemas } from "@/api/client";
import { readQuery } from "@/api/resources";
import { CRITERIA, describePast } from "@/features/audiences/criteria";
import { describeSendTime } from "@/features/audiences/size";
import { reasonLabel } from "@/features/launches/reason-texts";
import { Meter } from "@/kit/charts/meter";
import { useUnsaved } from "@/kit/form/unsaved";
import { formatCount } from "@/kit/format";
import { Loaded, Notice } from "@/kit/states";
import { Card } from "@/kit/ui/card";
import { cn } from "@/kit/ui/cn";
import type { Campaign } from "./resource";

type Preview = Schemas["LaunchPreview"];

export const usePreview = (campaign: Campaign) =>
  useQuery({ ...readQuery<Preview>(`campaigns/${campaign.id}/preview`), refetchOnMount: "always" });

export function PreviewCard({ campaign }: { campaign: Campaign }) {
  const unsaved = useUnsaved() > 0;
  return (
    <Card title="If launched now">
      <Loaded query={usePreview(campaign)}>
        {(preview) => (
          <>
            <PreviewSteps campaign={campaign} preview={preview} />
            {preview.obstacle && <Notice tone="warn">{preview.obstacle}</Notice>}
            {unsaved && <Notice>Save to see what your changes do here.</Notice>}
          </>
        )}
      </Loaded>
    </Card>
  );
}

export function PreviewSteps({ campaign, preview }: { campaign: Campaign; preview: Preview }) {
  const { matching, recipients } = preview;
  const line = (label: string, amount: string, className: string, key = label) => (
    <div key={key} className={cn("flex justify-between gap-4", className)}>
      <dt className="min-w-0 wrap-anywhere">{label}</dt>
      <dd className="whitespace-nowrap tabular-nums">{amount}</dd>
    </div>
  );
  return (
    <div className="space-y-2">
      <dl className="space-y-1.5">
        {line("Match the filters", formatCount(matching), "")}
        {[...preview.left_out, ...preview.skipped].map((step) =>
          line(
            labelOf(step, campaign),
            step.subscribers ? `−${formatCount(step.subscribers)}` : "0",
            "text-muted-foreground pl-3",
            step.reason,
          ),
        )}
        {line("Would be pushed", formatCount(recipients), "border-t pt-1.5 font-semibold")}
      </dl>
      <Meter parts={[{ share: recipients / matching, className: "bg-(--chart-1)" }]} />
      <p className="text-muted-foreground text-xs">{recipients > 0 && describeSendTime(preview.send_time)}</p>
    </div>
  );
}

function labelOf({ reason, segment_name }: Schemas["Removal"], { filters }: Campaign) {
  const [, name, index] = reason.split(".");
  if (!name) return reasonLabel(reason);
  if (segment_name) return `In “${segment_name}”`;
  const past = name === "history" && filters.exclude.history?.[Number(index)];
  if (past) return describePast(past);
  return `Excluded ${CRITERIA.find((criterion) => criterion.name === name)?.label.toLowerCase() ?? name}`;
}
