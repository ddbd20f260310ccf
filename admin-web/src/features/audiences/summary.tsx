import type { ReactNode } from "react";
import { useChosen, type Choices } from "@/kit/pickers/choices";
import { Time } from "@/kit/time/zone";
import { Facts } from "@/kit/ui/card";
import { CRITERIA, describePast, isSet, type Criteria, type Filters } from "./criteria";

const NAMES_SHOWN = 8;

/** A label and a value for each criterion that is set. */
export function factsOf(filters: Filters) {
  return [filters, filters.exclude].flatMap((criteria, excluding) =>
    CRITERIA.filter(({ name }) => isSet(criteria, name)).map(
      (criterion) =>
        [
          excluding ? `Excluded ${criterion.label.toLowerCase()}` : criterion.label,
          describe(criteria, criterion),
        ] as const,
    ),
  );
}

function describe(criteria: Criteria, criterion: (typeof CRITERIA)[number]): ReactNode {
  if ("choices" in criterion) {
    return <Names choices={criterion.choices} values={criteria[criterion.name] ?? []} />;
  }
  if (criterion.name === "history") return criteria.history?.map(describePast).join("; ");
  if (criterion.name === "age") {
    const { min_age_days: least, max_age_days: most } = criteria;
    return most == null ? `Day ${least} or later` : `Day ${least ?? 0} through ${most}`;
  }
  const { subscribed_from: from, subscribed_to: to } = criteria;
  return (
    <>
      {from ? <Time at={from} /> : "The beginning"} until {to ? <Time at={to} /> : "now"}
    </>
  );
}

export function AudienceSummary({
  campaign,
}: {
  campaign: { filters: Filters; publisher_name: string | null };
}) {
  const facts = factsOf(campaign.filters);
  const owner = campaign.publisher_name && { "Only for": campaign.publisher_name };
  return (
    <Facts
      facts={
        facts.length || owner
          ? { ...owner, ...Object.fromEntries(facts) }
          : { Filters: "None: every active subscriber" }
      }
    />
  );
}

function Names({ choices, values }: { choices: Choices; values: string[] }) {
  const names = useChosen(choices, values.slice(0, NAMES_SHOWN)).map((option) => option.label || "(none)");
  return names.join(", ") + (values.length > NAMES_SHOWN ? ` and ${values.length - NAMES_SHOWN} more` : "");
}
