/** Blocking a placement from any row of figures that names one. */
import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { Ban } from "lucide-react";
import { useNavigate } from "react-router";
import { listQuery } from "@/api/resources";
import { useCan } from "@/api/session";
import type { ReportRow } from "@/features/reports/dimensions";
import { reportLink, reportQuery, within, type Scope } from "@/features/reports/query";
import { useRange } from "@/kit/time/range";
import { Badge } from "@/kit/ui/badge";
import { IconButton } from "@/kit/ui/button";
import { toast, toastError } from "@/kit/ui/toasts";
import { block, PLACEMENT_DIMENSIONS, unblock, type PlacementDimension } from "./changes";

type Row = Pick<ReportRow, "source_id" | PlacementDimension>;

const MOST_FILTER_VALUES = 200;

const distinct = (values: (string | null | undefined)[]) =>
  [...new Set(values.flatMap((one) => one || []))].sort();

export function useBlocking(rows: Row[] = [], scope: Scope = {}) {
  const range = useRange();
  const [first = {}] = rows;
  const dimension = PLACEMENT_DIMENSIONS.find(({ value }) => value in first)?.value;
  const valueOf = (row: Row) => dimension && row[dimension];
  const values = distinct(rows.map(valueOf));
  const onlySource = scope.source_id?.length === 1 ? scope.source_id[0] : undefined;
  // A blocklist is a source's, so a row that names none stands for each source that had the placement.
  const unnamed = !onlySource && !("source_id" in first);
  const owners = useQuery({
    ...reportQuery({
      ...scope,
      ...within(range),
      ...(dimension && { [dimension]: values, group_by: ["source", dimension] }),
      metrics: ["subscribed", "sent", "revenue", "cost"],
    }),
    enabled: unnamed && values.length > 0,
    refetchInterval: false,
  });
  const sourcesOf = (row: Row) =>
    distinct(
      unnamed
        ? (owners.data?.rows ?? []).filter((one) => valueOf(one) === valueOf(row)).map((one) => one.source_id)
        : [row.source_id ?? onlySource],
    );
  const sources = distinct(rows.flatMap(sourcesOf));
  const listed = useQuery({
    ...listQuery("blocked-placements", {
      dimension: dimension && [dimension],
      value: values,
      source_id: sources.length > MOST_FILTER_VALUES ? [] : sources,
      limit: 500,
    }),
    enabled: values.length > 0 && sources.length > 0,
    placeholderData: keepPreviousData,
  });

  function describe(row: Row) {
    const [value, sourceIds] = [valueOf(row), sourcesOf(row)];
    if (!dimension || !value || !sourceIds.length) return undefined;
    const entries = (listed.data?.items ?? []).filter(
      (entry) =>
        entry.dimension === dimension && entry.value === value && sourceIds.includes(entry.source_id),
    );
    const bySource = reportLink(range, {
      ...(scope as object),
      [dimension]: value,
      group_by: `source,${dimension}`,
    });
    return {
      dimension,
      value,
      sourceIds,
      bySource,
      blocked: entries.length === sourceIds.length,
      reason: entries[0]?.reason,
    };
  }
  return { offered: !!dimension, describe };
}

export function BlockButton({ row, blocking }: { row: Row; blocking: ReturnType<typeof useBlocking> }) {
  const allowed = useCan()("sources:write");
  const navigate = useNavigate();
  const toggling = useMutation({
    mutationFn: (change: () => Promise<void>) => change(),
    onError: toastError,
  });
  const placement = blocking.describe(row);
  if (!placement) return null;
  const { dimension, value, sourceIds, bySource, blocked, reason } = placement;
  if (!allowed) return blocked && <Badge tone="bad">Blocked</Badge>;

  async function toggle() {
    const [sourceId, another] = sourceIds;
    if (!sourceId || another) {
      toast("Several sources have this placement. Choose whose blocklist to change.");
      return navigate(bySource);
    }
    const placements = { sourceId, dimension, values: [value], reason };
    return blocked ? unblock([placements]) : block(placements);
  }

  return (
    <IconButton
      icon={Ban}
      label={`${blocked ? "Unblock" : "Block"} ${value}`}
      busy={toggling.isPending}
      className={blocked ? "bg-bad-soft text-bad" : undefined}
      onClick={() => toggling.mutate(toggle)}
    />
  );
}
