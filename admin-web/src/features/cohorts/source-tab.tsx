import { useLongRange } from "./range";
import { CohortTable } from "./table";

export function LtvTab({ source }: { source: { id: string } }) {
  return useLongRange() && <CohortTable scope={{ source_id: [source.id] }} />;
}
