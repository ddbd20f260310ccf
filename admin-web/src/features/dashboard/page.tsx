import { useQuery } from "@tanstack/react-query";
import { listQuery } from "@/api/resources";
import { useReportingCurrency } from "@/features/currencies/money";
import { RunningLaunches } from "@/features/launches/running";
import { AutopilotNotices } from "@/features/rules/notice";
import { Page } from "@/kit/page";
import { RangePicker } from "@/kit/time/range-picker";
import { PostbackHealth, SenderHealth, StallNotice } from "./health";
import { MissingCosts } from "./missing-costs";
import { MoneyChart } from "./money-chart";
import { Periods } from "./periods";
import { SetupGuide } from "./setup-guide";
import { Standings } from "./standings";

export default function CockpitPage() {
  const currency = useReportingCurrency();
  const launches = useQuery({
    ...listQuery("launches", { limit: 1 }),
    refetchInterval: ({ state }) => !state.data?.total && 3000,
  });
  return (
    <Page
      title="Cockpit"
      badge={<span className="text-muted-foreground text-xs">Amounts in {currency}</span>}
      actions={<RangePicker />}
    >
      <StallNotice />
      <AutopilotNotices />
      {launches.data?.total === 0 ? <SetupGuide /> : <RunningLaunches most={4} optional />}
      <Periods />
      <MissingCosts />
      <div className="grid grid-cols-1 gap-3 xl:grid-cols-3">
        <MoneyChart className="xl:col-span-2" />
        <div className="grid grid-cols-1 gap-3 md:max-xl:grid-cols-2">
          <PostbackHealth />
          <SenderHealth />
        </div>
      </div>
      <Standings />
    </Page>
  );
}
