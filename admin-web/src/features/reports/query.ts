import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { answer, api } from "@/api/client";
import type { paths } from "@/api/schema";
import type { Days, Range } from "@/kit/time/range";
import { withParams, type UrlChanges } from "@/kit/url-state";

export type ReportQuery = NonNullable<paths["/api/v1/reports"]["get"]["parameters"]["query"]>;

/** Report filters, such as `{ campaign_id: [id] }`. */
export type Scope = Partial<Record<keyof ReportQuery, string[]>> & ReportQuery;

const REFRESH_MS = 15_000;

export const reportQuery = (query: ReportQuery) => ({
  queryKey: ["reports", query],
  queryFn: ({ signal }: { signal: AbortSignal }) =>
    answer(api.GET("/api/v1/reports", { params: { query }, signal })),
  refetchInterval: REFRESH_MS,
});

export const useReport = (query: ReportQuery) =>
  useQuery({ ...reportQuery(query), placeholderData: keepPreviousData });

export const within = ({ from, to, timezone }: Days & { timezone: string }) => ({ from, to, timezone });

export const reportLink = (range: Pick<Range, "key" | "timezone">, params: UrlChanges) =>
  `/reports${withParams("", { ...params, range: range.key, tz: range.timezone })}`;
