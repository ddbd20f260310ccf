/** Why a creative is not shown, and what a provider has to do with it. */
import { useRecord } from "@/api/resources";
import { humanize } from "@/kit/format";
import { Notice } from "@/kit/states";
import { StatusBadge } from "@/kit/ui/badge";
import { TextLink } from "@/kit/ui/button";
import { figuresLink, type Creative } from "./resource";

const SYNC_PROBLEMS = {
  ok: "",
  invalid: "What the provider sent cannot be shown.",
  inactive: "The provider has switched it off.",
  retired: "The provider no longer lists it.",
};

export const problemOf = (creative: Creative) =>
  [SYNC_PROBLEMS[creative.sync_status], creative.sync_problem, creative.compliance_problem]
    .filter(Boolean)
    .join(" ");

export function State({ creative }: { creative: Creative }) {
  return (
    <span title={problemOf(creative)} className="flex">
      <StatusBadge status={creative.state} />
    </span>
  );
}

export function CreativeNotices({ id }: { id: string }) {
  const creative = useRecord("creatives", id).data;
  if (!creative) return null;
  const overridden = creative.overridden_fields.map(humanize).join(", ");
  return (
    <>
      {problemOf(creative) && <Notice tone="warn">Nobody gets this creative. {problemOf(creative)}</Notice>}
      {creative.source_type === "provider_api" && (
        <Notice>
          Synced from {creative.provider_name}. Syncs leave alone whatever you change here
          {overridden && `: ${overridden}`}.{" "}
          <TextLink to={figuresLink(id)} className="underline">
            See what the provider sent
          </TextLink>
        </Notice>
      )}
    </>
  );
}
