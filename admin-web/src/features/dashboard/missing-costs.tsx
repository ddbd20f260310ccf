import { useQuery } from "@tanstack/react-query";
import type { Schemas } from "@/api/client";
import { readQuery } from "@/api/resources";
import { within } from "@/features/reports/query";
import { counted } from "@/kit/format";
import { Notice } from "@/kit/states";
import { useRange } from "@/kit/time/range";
import { formatDay } from "@/kit/time/zone";
import { TextLink } from "@/kit/ui/button";

const NAMED = 3;

export function MissingCosts() {
  const { data = [] } = useQuery({
    ...readQuery<Schemas["MissingCost"][]>("cockpit/missing-costs", within(useRange())),
    refetchInterval: 60_000,
  });
  if (!data.length) return null;
  const named = data
    .slice(0, NAMED)
    .map(
      ({ source_name, days }) =>
        `${source_name} (${days.length > 2 ? counted(days.length, "day") : days.map((day) => formatDay(day)).join(", ")})`,
    );
  return (
    <Notice tone="warn">
      Profit is too high until spend is entered for {named.join(", ")}
      {data.length > NAMED && ` and ${counted(data.length - NAMED, "more source")}`}.{" "}
      <TextLink to="/costs" className="font-medium underline">
        Go to costs
      </TextLink>
    </Notice>
  );
}
