import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { listQuery } from "@/api/resources";
import { counted } from "@/kit/format";
import { Notice } from "@/kit/states";
import { TextLink } from "@/kit/ui/button";

const LIVE = { refetchInterval: 30_000 };
const LINK = "font-medium underline";

/** Open alerts, and what rules have changed since a day ago. */
export function AutopilotNotices() {
  const [since] = useState(() => new Date(Date.now() - 86_400_000).toISOString());
  const open = useQuery({ ...listQuery("rule-firings", { status: ["open"], limit: 1 }), ...LIVE }).data;
  const acted = useQuery({
    ...listQuery("rule-firings", { status: ["applied"], created_from: since, limit: 1 }),
    ...LIVE,
  }).data;
  const [alert, action] = [open?.items[0], acted?.items[0]];
  return (
    <>
      {alert && (
        <Notice tone="bad">
          {alert.rule_name}: {alert.subject_name}.{" "}
          <TextLink to="/alerts" className={LINK}>
            See {counted(open?.total ?? 1, "open alert")}
          </TextLink>
        </Notice>
      )}
      {action && (
        <Notice>
          A rule acted on {action.subject_name}. {action.summary}{" "}
          <TextLink to="/rule-firings?status=applied" className={LINK}>
            Review {counted(acted?.total ?? 1, "change")}
          </TextLink>
        </Notice>
      )}
    </>
  );
}
