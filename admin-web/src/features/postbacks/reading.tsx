/** What was made of a postback. The Inbox and the mapping preview both show it. */
import type { Schemas } from "@/api/client";
import { Amount, useReportingCurrency } from "@/features/currencies/money";
import { FIELD_LABELS } from "@/features/postback-configs/resource";
import { humanize } from "@/kit/format";
import { Notice } from "@/kit/states";
import { Badge, type Tone } from "@/kit/ui/badge";
import { Facts } from "@/kit/ui/card";
import type { Postback } from "./resource";

const OUTCOME_TONES = {
  counted: "good",
  duplicate: "neutral",
  late: "neutral",
  unresolved: "warn",
  flagged: "bad",
} as const;

export const toneOf = ({ outcome, reason }: Pick<Postback, "outcome" | "reason">): Tone =>
  reason === "no_amount" ? "warn" : OUTCOME_TONES[outcome];

export function OutcomeBadge({ postback }: { postback: Postback }) {
  return (
    <span className="inline-flex gap-1">
      {postback.test && <Badge tone="info">Test</Badge>}
      <Badge tone={toneOf(postback)}>
        {postback.test && postback.outcome === "counted" ? "Would count" : humanize(postback.outcome)}
      </Badge>
    </span>
  );
}

export function Verdict({ postback, preview }: { postback: Postback; preview?: boolean }) {
  const counts = preview || postback.test ? "Would count" : "Counted";
  return (
    <Notice tone={toneOf(postback)}>
      <b className="font-semibold">{postback.outcome === "counted" ? counts : humanize(postback.outcome)}.</b>{" "}
      {postback.explanation} {postback.test && "As a test, it stays out of reports."}
    </Notice>
  );
}

export function Mapped({ postback }: { postback: Postback }) {
  const converted = postback.currency !== useReportingCurrency() && postback.value;
  return (
    <Facts
      facts={{
        "Click ID": postback.click_id,
        "Transaction ID": postback.external_id,
        "Event type": postback.event_type,
        Status: postback.status && humanize(postback.status),
        Payout: (
          <>
            <Amount amount={postback.payout} currency={postback.currency} />
            {converted && (
              <>
                {" = "}
                <Amount amount={postback.value} />
              </>
            )}
          </>
        ),
      }}
    />
  );
}

export function Parameters({ parameters }: { parameters: Schemas["Parameter"][] }) {
  return (
    <table aria-label="Parameters" className="w-full table-fixed text-left text-xs">
      <thead className="text-muted-foreground">
        <tr className="*:pb-1 *:font-medium">
          <th className="w-1/4">Parameter</th>
          <th>Value</th>
          <th className="w-1/4">Now read as</th>
        </tr>
      </thead>
      <tbody>
        {parameters.map(({ name, value, fields }, index) => (
          <tr key={index} className="border-t align-top *:py-1.5 *:pr-2 *:wrap-anywhere">
            <td className="font-mono">{name}</td>
            <td className="font-mono">{value}</td>
            <td className={fields.length ? "font-medium" : "text-muted-foreground"}>
              {fields.map((field) => FIELD_LABELS[field]).join(", ") ||
                (value === "***" ? "Secret" : "Nothing")}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
