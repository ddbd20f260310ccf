import { Page } from "@/kit/page";
import { RangePicker } from "@/kit/time/range-picker";
import { useLongRange } from "./range";
import { CohortTable } from "./table";

export default function CohortsPage() {
  const ready = useLongRange();
  return (
    <Page
      title="Cohort LTV"
      actions={
        <>
          <span className="text-muted-foreground text-xs">Subscribed in</span>
          <RangePicker />
        </>
      }
    >
      {ready && <CohortTable />}
    </Page>
  );
}
