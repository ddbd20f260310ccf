import { Check } from "lucide-react";
import { useList } from "@/api/resources";
import { useCan, type Permission } from "@/api/session";
import { useReport } from "@/features/reports/query";
import { ButtonLink } from "@/kit/ui/button";
import { Card } from "@/kit/ui/card";
import { cn } from "@/kit/ui/cn";

interface Step {
  title: string;
  text: string;
  done: boolean;
  button: string;
  /** Missing while an earlier step is needed first. */
  to?: string;
  permission: Permission;
}

export function SetupGuide() {
  const can = useCan();
  const [source] = useList("sources", { limit: 1 }).data?.items ?? [];
  const [campaign] = useList("campaigns", { status: ["draft", "active"], limit: 1 }).data?.items ?? [];
  const subscribed = useReport({ metrics: ["subscribed"] }).data?.totals.subscribed;
  const steps: Step[] = [
    {
      title: "Create a source",
      text: "A source is a site or landing page that collects subscribers.",
      done: !!source,
      button: "New source",
      to: "/sources?edit=new",
      permission: "sources:write",
    },
    {
      title: "Install its snippet",
      text: "Paste it into the site. This step is done when the first visitor subscribes.",
      done: !!subscribed,
      button: "Get the snippet",
      to: source && `/sources/${source.id}/install`,
      permission: "sources:read",
    },
    {
      title: "Build a campaign",
      text: "Choose the audience, and write the notification that it will see.",
      done: !!campaign?.creative_count,
      button: campaign ? "Add a creative" : "New campaign",
      to: campaign ? `/campaigns/${campaign.id}/creatives?edit=new` : "/campaigns?edit=new",
      permission: "campaigns:write",
    },
    {
      title: "Launch it",
      text: "Watch it go out. Results fill the cockpit as they come in.",
      done: false,
      button: "Open the campaign",
      to: campaign?.creative_count ? `/campaigns/${campaign.id}` : undefined,
      permission: "launches:operate",
    },
  ];
  const next = steps.find((step) => !step.done);
  return (
    <Card title="Send your first push">
      <ol className="grid gap-3 sm:grid-cols-2 xl:grid-cols-4">
        {steps.map((step, index) => (
          <li
            key={step.title}
            className={cn(
              "flex flex-col items-start gap-2 rounded-lg border p-4",
              step === next && "border-primary",
            )}
          >
            <h3 className="flex items-center gap-2 font-semibold">
              <span
                className={cn(
                  "grid size-6 place-items-center rounded-full text-xs",
                  step.done ? "bg-good-soft text-good" : "bg-muted",
                )}
              >
                {step.done ? <Check role="img" aria-hidden={false} aria-label="Done" /> : index + 1}
              </span>
              {step.title}
            </h3>
            <p className="text-muted-foreground flex-1">{step.text}</p>
            {!step.done && step.to && can(step.permission) && (
              <ButtonLink to={step.to} variant={step === next ? "primary" : "outline"}>
                {step.button}
              </ButtonLink>
            )}
          </li>
        ))}
      </ol>
    </Card>
  );
}
