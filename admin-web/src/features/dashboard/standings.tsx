import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { Schemas } from "@/api/client";
import { readQuery } from "@/api/resources";
import { PLACEMENT_DIMENSIONS } from "@/features/blocklists/changes";
import { BlockButton, useBlocking } from "@/features/blocklists/row-button";
import { dimension, type Dimension } from "@/features/reports/dimensions";
import { MarksNote } from "@/features/reports/marks-note";
import { Figure, metric, type MetricId } from "@/features/reports/metrics";
import { REFRESH_MS, reportLink, within } from "@/features/reports/query";
import { ActionMenu } from "@/kit/actions/action-menu";
import { DIMMED_WHILE_BUSY, Loaded } from "@/kit/states";
import { useRange } from "@/kit/time/range";
import { StatusBadge } from "@/kit/ui/badge";
import { TextLink } from "@/kit/ui/button";
import { Card } from "@/kit/ui/card";
import { cn } from "@/kit/ui/cn";
import { Select } from "@/kit/ui/input";
import { QUICK_ACTIONS, type Standing } from "./quick-actions";

const FIGURES: MetricId[] = ["cost", "revenue", "profit", "roi"];
const ON_WIDE_SCREENS: MetricId[] = ["cost", "revenue"];

export function Standings() {
  return (
    <>
      <Board by="source" title="Sources" />
      <Board by="placement" title="Placements" />
      <Board by="campaign" title="Campaigns" />
      <Board by="creative" title="Creatives" />
      <Board by="country" title="Countries" />
    </>
  );
}

function Board({ by, title }: { by: string; title: string }) {
  const range = useRange();
  const [placement, setPlacement] = useState("subid");
  const ofPlacements = by === "placement";
  const query = useQuery({
    ...readQuery<Schemas["Standings"]>("cockpit/standings", { ...within(range), by, placement }),
    placeholderData: keepPreviousData,
    refetchInterval: REFRESH_MS,
  });
  const rows = query.data && [...query.data.winning, ...query.data.losing];
  const blocking = useBlocking(rows);
  const group = dimension(ofPlacements ? placement : by)!;
  const tools = (
    <div className="flex items-center gap-3">
      {ofPlacements && (
        <Select
          aria-label="Where placements are kept"
          className="w-auto md:min-h-7 md:text-xs"
          options={PLACEMENT_DIMENSIONS}
          value={placement}
          onChange={({ target }) => setPlacement(target.value)}
        />
      )}
      <TextLink
        to={reportLink(range, {
          group_by: ofPlacements ? `source,${placement}` : by,
          view: "money",
          sort: "-profit",
        })}
        className="text-link text-xs font-medium"
      >
        All {title.toLowerCase()}
      </TextLink>
    </div>
  );
  return (
    <Card title={title} actions={tools} className="gap-1 pb-3">
      <Loaded query={query} skeleton="h-24">
        {(standings) => (
          <div
            aria-busy={query.isPlaceholderData}
            className={cn(DIMMED_WHILE_BUSY, "grid grid-cols-1 items-start gap-x-8 gap-y-3 xl:grid-cols-2")}
          >
            {(["Winning", "Losing"] as const).map((side) => (
              <Side
                key={side}
                label={`${side} ${title.toLowerCase()}`}
                rows={side === "Winning" ? standings.winning : standings.losing}
                {...{ by, group, blocking }}
              />
            ))}
          </div>
        )}
      </Loaded>
      <MarksNote rows={rows}>
        {["campaign", "creative"].includes(by) &&
          "The traffic is already bought, so pausing an ad does not save its share. "}
      </MarksNote>
    </Card>
  );
}

interface SideProps {
  label: string;
  rows: Standing[];
  by: string;
  group: Dimension;
  blocking: ReturnType<typeof useBlocking>;
}

function Side({ label, rows, by, group: { key, text, link }, blocking }: SideProps) {
  const figureCell = (id: MetricId) =>
    cn("min-w-18 pl-3 whitespace-nowrap", ON_WIDE_SCREENS.includes(id) && "max-sm:hidden");
  return (
    <table aria-label={label} className="w-full text-right tabular-nums">
      <thead>
        <tr className="text-muted-foreground h-7 text-xs *:font-medium">
          <th className="w-full text-left">{label}</th>
          {FIGURES.map((id) => (
            <th key={id} className={figureCell(id)}>
              {metric(id).label}
            </th>
          ))}
          <th>
            <span className="sr-only">Actions</span>
          </th>
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => {
          const owner = by === "placement" ? row.source_name : by === "creative" && row.campaign_name;
          return (
            <tr key={`${row.source_id} ${row[key] as string}`} className="h-8 border-t">
              <td className="max-w-0 text-left normal-nums">
                <div className="flex items-center gap-2">
                  <span title={text(row)} className="truncate font-medium">
                    {link ? <TextLink to={link(row)}>{text(row)}</TextLink> : text(row)}
                  </span>
                  {row.status && row.status !== "active" && <StatusBadge status={row.status} />}
                  {owner && (
                    <span title={owner} className="text-muted-foreground flex-1 truncate text-xs">
                      {owner}
                    </span>
                  )}
                </div>
              </td>
              {FIGURES.map((id) => (
                <td key={id} className={figureCell(id)}>
                  <Figure figures={row} id={id} />
                </td>
              ))}
              <td className="pl-2">
                <div className="flex min-w-7 justify-end">
                  <BlockButton row={row} blocking={blocking} />
                  <ActionMenu
                    label={`Actions for ${text(row)}`}
                    actions={QUICK_ACTIONS[by] ?? []}
                    subject={row}
                  />
                </div>
              </td>
            </tr>
          );
        })}
        {!rows.length && (
          <tr className="h-8 border-t">
            <td className="text-muted-foreground text-left">None in this range</td>
          </tr>
        )}
      </tbody>
    </table>
  );
}
