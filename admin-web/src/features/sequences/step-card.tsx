import { Gauge, MessageSquareText, Pause, Play, Timer } from "lucide-react";
import type { Schemas } from "@/api/client";
import { setStatus, type RowOf } from "@/api/resources";
import { HoldNotice } from "@/features/launches/hold-notice";
import { amountOf, formatMetric, metric, type MetricId } from "@/features/reports/metrics";
import type { Action } from "@/kit/actions/action";
import { ActionMenu } from "@/kit/actions/action-menu";
import { Meter } from "@/kit/charts/meter";
import { counted, DURATION_UNITS, formatDuration } from "@/kit/format";
import { deleteAction, editAction } from "@/kit/resource";
import { TextLink } from "@/kit/ui/button";
import { SURFACE } from "@/kit/ui/card";
import { cn } from "@/kit/ui/cn";
import { STEPS, type Step } from "./resource";

const FUNNEL = ["sent", "impressions", "clicks", "conversions"] as const;

const campaignLink = (step: Step, tab = "") => `/campaigns/${step.campaign_id}${tab}`;

const ACTIONS: Action<Step>[] = [
  { ...editAction(STEPS), label: "Change the wait", icon: Timer },
  { label: "Creatives", icon: MessageSquareText, run: (step, go) => go(campaignLink(step, "/creatives")) },
  { label: "Caps and quiet hours", icon: Gauge, run: (step, go) => go(campaignLink(step, "/limits")) },
  ...(["paused", "active"] as const).map((status) => ({
    label: status === "paused" ? "Pause this step" : "Resume this step",
    icon: status === "paused" ? Pause : Play,
    permission: STEPS.write,
    when: (step: Step) => (step.campaign_status === "active") === (status === "paused"),
    run: (step: Step) => setStatus("campaigns", [step.campaign_id], status),
    done: status === "paused" ? "Paused" : "Resumed",
  })),
  deleteAction(STEPS, "It is sent no more. Its campaign stays, with its figures."),
];

function describeWait(seconds: number) {
  const whole = Object.entries(DURATION_UNITS).find(([, size]) => seconds >= size);
  if (!whole) return "At once";
  return seconds % whole[1] ? formatDuration(seconds) : counted(seconds / whole[1], whole[0]);
}

interface StepCardProps {
  step: Step;
  creatives: RowOf<"creatives">[];
  /** Missing while they load, and empty for a step that has none. */
  figures?: Partial<Record<MetricId, unknown>>;
  widest: number;
  hold?: Schemas["Hold"];
}

export function StepCard({ step, creatives, figures, widest, hold }: StepCardProps) {
  const shown = figures && { ...Object.fromEntries([...FUNNEL, "revenue"].map((id) => [id, 0])), ...figures };
  const [first, ...others] = creatives;
  const since =
    step.trigger === "inactivity"
      ? "without a click"
      : step.after_seconds
        ? "after subscribing"
        : "on subscribing";
  return (
    <li
      aria-label={step.name}
      className="relative ml-1.5 grid grid-cols-1 gap-x-3 gap-y-1.5 border-l-2 pb-3 pl-4 last:border-transparent last:pb-0 md:grid-cols-[7.5rem_minmax(0,1fr)]"
    >
      <span
        className={cn(
          "ring-background absolute top-1 -left-[7px] size-3 rounded-full ring-4",
          hold ? "bg-warn" : "bg-primary",
        )}
      />
      <p>
        <span className="font-semibold md:block">{describeWait(step.after_seconds)}</span>{" "}
        <span className="text-muted-foreground text-xs">{since}</span>
      </p>
      <div className={cn(SURFACE, "space-y-3 px-4 py-3")}>
        <div className="grid grid-cols-1 items-center gap-x-8 gap-y-3 lg:grid-cols-[minmax(0,2fr)_minmax(0,3fr)]">
          <div className="flex items-start gap-2">
            <div className="min-w-0 flex-1">
              <TextLink
                to={campaignLink(step, first ? `/creatives?edit=${first.id}` : "/creatives")}
                className="block truncate font-semibold"
              >
                {first?.title ?? step.name}
              </TextLink>
              <p className="text-muted-foreground line-clamp-2">{first?.body}</p>
              <TextLink to={campaignLink(step)} className="text-link text-xs font-medium">
                {others.length
                  ? `Its campaign, with ${counted(others.length, "more creative")}`
                  : "Its campaign"}
              </TextLink>
            </div>
            <ActionMenu label={`Actions for ${step.name}`} actions={ACTIONS} subject={step} />
          </div>
          <dl className="grid grid-cols-3 gap-x-4 gap-y-2 sm:grid-cols-6">
            {([...FUNNEL, "ctr", "revenue"] as const).map((id, index) => (
              <div key={id} title={metric(id).help}>
                <dt className="text-muted-foreground text-xs">{metric(id).label}</dt>
                <dd className="space-y-1 font-semibold tabular-nums">
                  {formatMetric(shown, id)}
                  {index < FUNNEL.length && (
                    <Meter
                      className="mt-1 h-1.5"
                      parts={[{ share: (amountOf(shown, id) ?? 0) / widest, className: "bg-(--chart-1)" }]}
                    />
                  )}
                </dd>
              </div>
            ))}
          </dl>
        </div>
        {hold && <HoldNotice hold={hold} />}
      </div>
    </li>
  );
}
