import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { answer, api } from "@/api/client";
import type { paths } from "@/api/schema";
import { before, lengthOf, type Days, type Range } from "@/kit/time/range";
import { withParams, type UrlChanges } from "@/kit/url-state";

export type ReportQuery = NonNullable<paths["/api/v1/reports"]["get"]["parameters"]["query"]>;

/** Report filters, such as `{ campaign_id: [id] }`. */
export type Scope = Partial<Record<keyof ReportQuery, string[]>> & ReportQuery;

export const REFRESH_MS = 15_000;

export const reportQuery = (query: ReportQuery) => ({
  queryKey: ["reports", query],
  queryFn: ({ signal }: { signal: AbortSignal }) =>
    answer(api.GET("/api/v1/reports", { params: { query }, signal })),
  refetchInterval: REFRESH_MS,
});

export const useReport = (query: ReportQuery) =>
  useQuery({ ...reportQuery(query), placeholderData: keepPreviousData });

export const within = ({ from, to, timezone }: Days & { timezone: string }) => ({ from, to, timezone });

const QUARTER_HOUR_MS = 900_000;

/** The end of the quarter hour that is `hours` from now. It changes seldom enough to be part of a query. */
export const quarterHour = (hours = 0) =>
  new Date(Math.ceil(Date.now() / QUARTER_HOUR_MS + hours * 4) * QUARTER_HOUR_MS).toISOString();

/** As many days before. If `days` are still running, these are cut at the same time of day. */
export const earlierPart = (days: Days, today: string) => ({
  ...before(days),
  before: days.to >= today ? quarterHour(-24 * lengthOf(days)) : undefined,
});

/** The same, in one report with the days themselves. With no `to`, the server makes the cut. */
export const compared = ({ to, today }: Pick<Range, "to" | "today">) => ({
  compare: true,
  to: to === today ? undefined : to,
});

export const reportLink = (range: Pick<Range, "key" | "timezone">, params: UrlChanges) =>
  `/reports${withParams("", { ...params, range: range.key, tz: range.timezone })}`;
