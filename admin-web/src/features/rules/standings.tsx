import { useQuery } from "@tanstack/react-query";
import type { Schemas } from "@/api/client";
import { readQuery } from "@/api/resources";
import { formatCount } from "@/kit/format";
import { Empty, Loaded } from "@/kit/states";
import { Time } from "@/kit/time/zone";
import { Badge, type Tone } from "@/kit/ui/badge";
import { JudgedTable } from "./judged-table";
import type { Rule } from "./resource";

type Standing = Schemas["RuleStanding"];

const FINDINGS: Record<Standing["finding"], [string, Tone]> = {
  met: ["Meets the rule", "info"],
  unknown: ["Cannot be judged", "warn"],
  too_small: ["Too little data", "neutral"],
  not_met: ["Does not meet it", "neutral"],
};

function nextStep({ step, reason, held_until }: Standing) {
  if (step === "fire" || step === "clear") return step === "fire" ? "Fires" : "Clears";
  return (
    <span className="block min-w-48">
      {reason || "Nothing"}
      {held_until && (
        <>
          {" "}
          Held until <Time at={held_until} />.
        </>
      )}
    </span>
  );
}

export function StandingsTab({ rule }: { rule: Rule }) {
  const query = useQuery({
    ...readQuery<Schemas["RuleStandings"]>(`automation-rules/${rule.id}/standings`),
    refetchInterval: 60_000,
  });
  return (
    <Loaded query={query}>
      {({ items, total }) =>
        items.length ? (
          <>
            <JudgedTable
              label="How each one stands"
              level={rule.level}
              rows={items}
              columns={{
                Verdict: ({ finding }) => <Badge tone={FINDINGS[finding][1]}>{FINDINGS[finding][0]}</Badge>,
                "At the next check": nextStep,
              }}
            />
            {total > items.length && (
              <p className="text-muted-foreground">
                The first {items.length} of {formatCount(total)}.
              </p>
            )}
          </>
        ) : (
          <Empty title="Nothing to judge">Nothing is in this rule’s scope, or it has no figures yet.</Empty>
        )
      }
    </Loaded>
  );
}
