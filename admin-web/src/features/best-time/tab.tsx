import { useQuery } from "@tanstack/react-query";
import type { Schemas } from "@/api/client";
import { readQuery } from "@/api/resources";
import type { Campaign } from "@/features/campaigns/resource";
import { HoldNotice } from "@/features/launches/hold-notice";
import { counted, formatCount } from "@/kit/format";
import { Loaded } from "@/kit/states";
import { Time } from "@/kit/time/zone";
import { Card } from "@/kit/ui/card";
import { HeatMap } from "./heat-map";
import { formatHour } from "./hours";
import { LiftCard } from "./lift";
import { ModeCard } from "./mode";

type Plan = Schemas["BestTimePlan"];

export default function BestTimeTab({ campaign }: { campaign: Campaign }) {
  if (campaign.sequence_id) return <HeatMap campaignId={campaign.id} />;
  const controls = (
    <>
      <ModeCard campaign={campaign} />
      <PlanCard campaign={campaign} />
    </>
  );
  return (
    <div className="grid grid-cols-1 gap-3 xl:grid-cols-2">
      {!campaign.best_time && controls}
      <LiftCard campaignId={campaign.id} />
      <HeatMap campaignId={campaign.id} />
      {campaign.best_time && controls}
    </div>
  );
}

function PlanCard({ campaign }: { campaign: Campaign }) {
  // It reads every subscriber, so it is not refreshed by itself.
  const query = useQuery({
    ...readQuery<Plan>(`campaigns/${campaign.id}/best-time/plan`),
    staleTime: 60_000,
  });
  return (
    <Card title={campaign.best_time ? "Today’s hours" : "Today’s hours, if it were on"}>
      <Loaded query={query}>
        {({ subscribers, chosen, rates, computed_at, hold }) => (
          <>
            {hold && <HoldNotice hold={hold} />}
            <Bars label="Subscribers, by their own clock" values={subscribers} format={formatCount} />
            {computed_at && (
              <Bars
                label="Clicks per push in all campaigns, against the average"
                values={rates}
                format={(rate) => `${rate.toFixed(2)} times`}
              />
            )}
            <p className="text-muted-foreground text-xs">
              {counted(chosen, "subscriber")} chose an hour.{" "}
              {computed_at ? (
                <>
                  Profiles are computed daily, last on <Time at={computed_at} />.
                </>
              ) : (
                "Profiles are computed within ten minutes of switching it on. Until then the best hour is taken to be 18:00."
              )}
            </p>
          </>
        )}
      </Loaded>
    </Card>
  );
}

function Bars({
  label,
  values,
  format,
}: {
  label: string;
  values: number[];
  format: (value: number) => string;
}) {
  const most = Math.max(...values);
  const peak = `${format(most)} at ${formatHour(values.indexOf(most))}`;
  return (
    <figure className="space-y-1">
      <figcaption className="text-muted-foreground flex flex-wrap justify-between gap-x-3 text-xs">
        {label}
        {most > 0 && <span>Most: {peak}</span>}
      </figcaption>
      <div aria-hidden className="flex h-16 items-end gap-0.5 border-b">
        {values.map((value, hour) => (
          <div
            key={hour}
            title={`${formatHour(hour)}: ${format(value)}`}
            className="flex h-full flex-1 items-end"
          >
            <div
              className="w-full rounded-t-xs bg-(--chart-1)"
              style={{ height: value ? `max(2px, ${(100 * value) / most}%)` : 0 }}
            />
          </div>
        ))}
      </div>
      <div aria-hidden className="text-muted-foreground grid grid-cols-4 text-xs">
        {[0, 6, 12, 18].map((hour) => (
          <span key={hour}>{formatHour(hour)}</span>
        ))}
      </div>
    </figure>
  );
}
