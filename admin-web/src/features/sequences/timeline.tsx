import { useQuery } from "@tanstack/react-query";
import { Milestone, Plus } from "lucide-react";
import type { Schemas } from "@/api/client";
import { readQuery, useList } from "@/api/resources";
import { useCan } from "@/api/session";
import { formatMetric, metric } from "@/features/reports/metrics";
import { reportQuery, within } from "@/features/reports/query";
import { DURATION_UNITS } from "@/kit/format";
import { editLink } from "@/kit/resource";
import { Empty, Loaded, Notice } from "@/kit/states";
import { useRange } from "@/kit/time/range";
import { ButtonLink } from "@/kit/ui/button";
import { SURFACE } from "@/kit/ui/card";
import { cn } from "@/kit/ui/cn";
import { STEPS, type Sequence, type Step } from "./resource";
import { StepCard } from "./step-card";
import { StepEditor } from "./step-editor";

const TOTALS = ["sent", "clicks", "ctr", "conversions", "revenue"] as const;

export function Timeline({ sequence }: { sequence: Sequence }) {
  const query = useList("sequence-steps", { sequence_id: [sequence.id], sort: "after_seconds" });
  const add = useCan()(STEPS.write) && (
    <ButtonLink variant="primary" icon={Plus} to={editLink("new")} className="self-start">
      Add a step
    </ButtonLink>
  );
  return (
    <Loaded query={query}>
      {({ items }) => {
        const byAge = items.filter((step) => step.trigger === "age");
        const last = byAge.at(-1);
        return (
          <>
            {items.length ? (
              <>
                <Steps sequence={sequence} steps={[...byAge, ...items.filter((it) => !byAge.includes(it))]} />
                {add}
              </>
            ) : (
              <div className={SURFACE}>
                <Empty icon={Milestone} title="No steps yet" action={add}>
                  Start with a welcome push. It goes out within a minute of subscribing.
                </Empty>
              </div>
            )}
            <StepEditor sequence={sequence} suggested={last ? last.after_seconds + DURATION_UNITS.day : 0} />
          </>
        );
      }}
    </Loaded>
  );
}

function Steps({ sequence, steps }: { sequence: Sequence; steps: Step[] }) {
  const campaign_id = steps.map((step) => step.campaign_id);
  const metrics = [...TOTALS, "impressions"];
  const report = useQuery(
    reportQuery({ campaign_id, group_by: ["campaign"], metrics, ...within(useRange()) }),
  );
  const creatives = useList("creatives", { campaign_id, status: ["active"], sort: "-weight", limit: 500 });
  const holds = useQuery({
    ...readQuery<Schemas["Hold"][]>(`sequences/${sequence.id}/holds`),
    refetchInterval: 15_000,
  });
  const rows = report.data?.rows;
  const widest = Math.max(...(rows ?? []).map((row) => row.sent ?? 0));
  return (
    <>
      {sequence.status !== "active" && (
        <Notice>
          It is off. Once it is on, those who subscribe from then enter it. Nobody who subscribed before is
          welcomed.
        </Notice>
      )}
      {report.error && <Notice tone="bad">The figures could not be read. {report.error.message}</Notice>}
      <dl aria-label="All steps" className={cn(SURFACE, "grid grid-cols-3 gap-3 px-4 py-3 sm:grid-cols-5")}>
        {TOTALS.map((id) => (
          <div key={id} title={metric(id).help}>
            <dt className="text-muted-foreground text-xs">{metric(id).label}</dt>
            <dd className="text-lg font-semibold tabular-nums">{formatMetric(report.data?.totals, id)}</dd>
          </div>
        ))}
      </dl>
      <ol aria-label="Steps">
        {steps.map((step) => {
          const isOwn = (it: { campaign_id?: string | null }) => it.campaign_id === step.campaign_id;
          return (
            <StepCard
              key={step.id}
              step={step}
              creatives={creatives.data?.items.filter(isOwn) ?? []}
              figures={rows && (rows.find(isOwn) ?? {})}
              widest={widest}
              hold={holds.data?.find(isOwn)}
            />
          );
        })}
      </ol>
    </>
  );
}
