import { useQuery } from "@tanstack/react-query";
import type { Schemas } from "@/api/client";
import { readQuery } from "@/api/resources";
import { DASH } from "@/kit/format";
import { formatHour } from "./hours";

const BASES = {
  own_clicks: "from their own clicks",
  source: "as for their source",
  all_sources: "as for everybody",
};

export function BestHours({ id }: { id: string }) {
  const { data } = useQuery(readQuery<Schemas["SubscriberHours"]>(`subscribers/${id}/best-hours`));
  return data ? `${data.ranking.slice(0, 3).map(formatHour).join(", ")}, ${BASES[data.basis]}` : DASH;
}
