import { useQuery } from "@tanstack/react-query";
import { listQuery } from "@/api/resources";
import { RunningLaunches } from "@/features/launches/running";
import { Funnel } from "@/features/reports/funnel";
import { Ranking } from "@/features/reports/ranking";
import { Trends } from "@/features/reports/trends";
import { Page } from "@/kit/page";
import { RangePicker } from "@/kit/time/range-picker";
import { SetupGuide } from "./setup-guide";

export default function DashboardPage() {
  const launches = useQuery({
    ...listQuery("launches", { limit: 1 }),
    refetchInterval: ({ state }) => !state.data?.total && 3000,
  });
  const neverLaunched = launches.data?.total === 0;
  return (
    <Page title="Cockpit" actions={<RangePicker />}>
      {neverLaunched ? <SetupGuide /> : <RunningLaunches most={4} />}
      <div className="grid grid-cols-1 gap-3 xl:grid-cols-3">
        <Trends
          metrics={[
            "sent",
            "impressions",
            "clicks",
            "ctr",
            "conversions",
            "revenue",
            "pending_revenue",
            "subscribed",
            "unsubscribed",
          ]}
          className="xl:col-span-2"
        />
        <Funnel />
        {!neverLaunched && (
          <>
            <Ranking title="Top ads" by={["campaign", "creative"]} metrics={["clicks", "ctr", "revenue"]} />
            <Ranking title="Top sources" by={["source", "publisher"]} metrics={["subscribed", "revenue"]} />
            <Ranking
              title="Top audiences"
              by={["country", "device", "browser"]}
              metrics={["clicks", "ctr"]}
            />
          </>
        )}
      </div>
    </Page>
  );
}
