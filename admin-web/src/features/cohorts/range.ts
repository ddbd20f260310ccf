import { useEffect, useEffectEvent } from "react";
import { useUrlState } from "@/kit/url-state";

/** The console's usual week would leave most days blank, so cohorts start with a range that reaches day 30. */
export function useLongRange() {
  const [params, change] = useUrlState();
  const ready = params.has("range");
  const lengthen = useEffectEvent(() => change({ range: "60d" }));
  useEffect(() => void (ready || lengthen()), [ready]);
  return ready;
}
