import { useQuery } from "@tanstack/react-query";
import { Copy, Undo2 } from "lucide-react";
import type { Schemas } from "@/api/client";
import { readQuery, type RowOf } from "@/api/resources";
import { quarterHour, useReport } from "@/features/reports/query";
import type { Source } from "@/features/sources/resource";
import type { Action } from "@/kit/actions/action";
import { SelectField, TextField } from "@/kit/form/fields";
import { FormDialog, required } from "@/kit/form/form";
import { counted } from "@/kit/format";
import { NewButton } from "@/kit/new-button";
import { defineResource } from "@/kit/resource";
import { Notice } from "@/kit/states";
import { columnsFor } from "@/kit/table/columns";
import { ResourceTable } from "@/kit/table/resource-table";
import { Button } from "@/kit/ui/button";
import { Card } from "@/kit/ui/card";
import { copyText } from "@/kit/ui/copy";
import { useUrlState } from "@/kit/url-state";
import { block, PLACEMENT_DIMENSIONS, unblock, type PlacementDimension } from "./changes";

type Entry = RowOf<"blocked-placements">;

const BLOCKED = defineResource({
  name: "blocked-placements",
  noun: "blocked placement",
  read: "sources:read",
  write: "sources:write",
  label: (entry) => entry.value,
  link: (entry) => `/sources/${entry.source_id}/blocklist`,
});

const labelOf = (dimension: string) => PLACEMENT_DIMENSIONS.find(({ value }) => value === dimension)?.label;

const column = columnsFor<Entry>();
const COLUMNS = [
  column.text("value", "Placement"),
  column.custom("dimension", "Kept in", (entry) => labelOf(entry.dimension)),
  column.text("reason", "Reason"),
  column.time("created_at", "Blocked"),
];

const UNBLOCK: Action<Entry[]> = {
  label: "Unblock",
  icon: Undo2,
  permission: BLOCKED.write,
  run: (entries) =>
    unblock(
      entries.map(({ source_id, dimension, value, reason }) => ({
        sourceId: source_id,
        dimension,
        values: [value],
        reason,
      })),
    ),
};

const NAMED_ARRIVALS = 10;

export function BlocklistTab({ source }: { source: Source }) {
  const [params, change] = useUrlState();
  const { data } = useQuery(readQuery<Schemas["Blocklist"]>(`sources/${source.id}/blocklist`));
  const lists = PLACEMENT_DIMENSIONS.filter(({ value }) => data?.values[value]);
  return (
    <>
      <Card
        title="For the ad network"
        actions={<NewButton resource={BLOCKED} label="Block placements" size="small" />}
      >
        <p className="text-muted-foreground">
          Only the ad network can stop the spend, so paste this list into its campaign. A visitor who still
          comes has been paid for, and can subscribe.
        </p>
        {lists.map(({ value }) => (
          <List key={value} sourceId={source.id} dimension={value} values={data?.values[value] ?? []} />
        ))}
      </Card>
      <ResourceTable
        resource={BLOCKED}
        scope={{ source_id: [source.id] }}
        columns={COLUMNS}
        bulkActions={[UNBLOCK]}
        empty="Block a subid or zone from its row in the cockpit, a report or a cohort, or paste a list here."
      />
      {params.has("edit") && <BlockDialog sourceId={source.id} close={() => change({ edit: undefined })} />}
    </>
  );
}

function List({
  sourceId,
  dimension,
  values,
}: {
  sourceId: string;
  dimension: PlacementDimension;
  values: string[];
}) {
  const recent = useReport({
    source_id: [sourceId],
    group_by: [dimension],
    metrics: ["visits", "subscribed"],
    start: quarterHour(-1),
    sort: "-visits",
    limit: 10_000,
  });
  const listed = new Set(values);
  const arriving =
    recent.data?.rows.filter((row) => (row.visits || row.subscribed) && listed.has(row[dimension] ?? "")) ??
    [];
  return (
    <div role="group" aria-label={`${labelOf(dimension)} list`} className="space-y-2">
      <div className="flex flex-wrap items-center gap-2">
        <span className="mr-2 font-medium">
          {labelOf(dimension)}: {counted(values.length, "placement")}
        </span>
        <Button size="small" icon={Copy} onClick={() => void copyText(values.join("\n"))}>
          Copy one a line
        </Button>
        <Button size="small" icon={Copy} onClick={() => void copyText(values.join(","))}>
          Copy with commas
        </Button>
      </div>
      {arriving.length > 0 && (
        <Notice tone="warn">
          {counted(arriving.length, "blocked placement")} sent visitors within the last hour:{" "}
          {arriving
            .slice(0, NAMED_ARRIVALS)
            .map((row) => row[dimension])
            .join(", ")}
          {arriving.length > NAMED_ARRIVALS ? " and more" : ""}. Check that the ad network has this list.
        </Notice>
      )}
    </div>
  );
}

function BlockDialog({ sourceId, close }: { sourceId: string; close: () => void }) {
  return (
    <FormDialog
      title="Block placements"
      placement="center"
      defaults={{ values: "", dimension: "subid" as const, reason: "" }}
      rules={{ values: required() }}
      submitLabel="Block"
      onClose={close}
      onSubmit={async ({ values, ...rest }) => {
        const entries = values.split(/[,;\t\r\n]/).map((entry) => entry.trim());
        await block({ sourceId, values: entries.filter(Boolean), ...rest });
        close();
      }}
    >
      <TextField name="values" label="Placements" multiline hint="One a line, or separated by commas." />
      <SelectField
        name="dimension"
        label="Kept in"
        options={PLACEMENT_DIMENSIONS}
        hint="Where this source keeps the network’s zone."
      />
      <TextField name="reason" label="Reason" />
    </FormDialog>
  );
}
