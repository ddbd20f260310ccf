/** Subjects with the figures that they were judged by. */
import type { ReactNode } from "react";
import { TextLink } from "@/kit/ui/button";
import { SURFACE } from "@/kit/ui/card";
import { cn } from "@/kit/ui/cn";
import { subjectLink, useMeasures, type Figure, type Level } from "./resource";
import { describeMeasured, describeTest, formatAmount } from "./words";

interface Judged {
  subject_id: string | null;
  subject_name: string;
  figures: Figure[];
}

interface JudgedTableProps<Row> {
  label: string;
  level: Level;
  rows: Row[];
  /** The columns between the name and the figures. */
  columns: Record<string, (row: Row) => ReactNode>;
}

const CELL = "px-3 py-2 align-top";

export function JudgedTable<Row extends Judged>({ label, level, rows, columns }: JudgedTableProps<Row>) {
  const measures = useMeasures();
  return (
    <div role="region" aria-label={label} tabIndex={0} className={cn(SURFACE, "overflow-x-auto")}>
      <table className="w-full text-left">
        <thead className="text-muted-foreground text-xs">
          <tr>
            {["Subject", ...Object.keys(columns)].map((header) => (
              <th key={header} className={cn(CELL, "font-medium")}>
                {header}
              </th>
            ))}
            {rows[0]?.figures.map((figure, index) => (
              <th key={index} className={cn(CELL, "min-w-36 text-right font-medium")}>
                {describeMeasured(figure, measures)}
                <span className="block font-normal">
                  {describeTest(figure.operator, figure.threshold, measures[figure.metric])}
                </span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, at) => (
            <tr key={at} className="border-t">
              <td className={cn(CELL, "min-w-36 font-medium")}>
                <TextLink to={subjectLink(level, row.subject_id)}>{row.subject_name}</TextLink>
              </td>
              {Object.entries(columns).map(([header, cell]) => (
                <td key={header} className={CELL}>
                  {cell(row)}
                </td>
              ))}
              {row.figures.map(({ met, value, metric }, index) => (
                <td
                  key={index}
                  className={cn(
                    CELL,
                    "text-right tabular-nums",
                    met ? "font-semibold" : "text-muted-foreground",
                  )}
                >
                  {met === null ? "Missing" : formatAmount(value, measures[metric]?.unit)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
