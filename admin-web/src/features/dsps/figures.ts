import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { readQuery } from "@/api/resources";
import type { components } from "@/api/schema";
import { useRange } from "@/kit/time/range";

export type Figures = components["schemas"]["DspFigures"];

/** Each with what it means. */
export const OUTCOMES: Record<components["schemas"]["OutcomeCount"]["outcome"], [string, string]> = {
  won: ["Won", "Its bid was worth most."],
  lost: ["Lost", "Another bid was worth more."],
  below_floor: ["Below the floor", "The bid was under its own floor or the campaign’s."],
  blocked: ["Blocked", "The bid broke a compliance rule."],
  invalid: ["Invalid bid", "The bid could not be shown."],
  no_bid: ["No bid", "It passed."],
  timeout: ["Timeout", "No answer in time."],
  error: ["Error", "The answer could not be read."],
  resting: ["Left alone", "Not asked, because it kept failing."],
  rate_limited: ["Rate limited", "Not asked, because of its limit."],
};

export function useFigures(campaign_id?: string) {
  const { from, to, timezone } = useRange();
  return useQuery({
    ...readQuery<Figures[]>("dsp-figures", { from, to, timezone, campaign_id }),
    placeholderData: keepPreviousData,
    refetchInterval: 15_000,
  });
}

export const formatLatency = (milliseconds: number | null | undefined) =>
  milliseconds == null ? "–" : `${milliseconds} ms`;
