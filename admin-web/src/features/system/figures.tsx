import type { ReactNode } from "react";
import { DASH } from "@/kit/format";
import { cn } from "@/kit/ui/cn";

const UNITS = ["B", "kB", "MB", "GB", "TB"];

export function formatBytes(bytes: number | null) {
  if (bytes === null) return DASH;
  const power = Math.min(Math.max(Math.floor(Math.log10(bytes) / 3), 0), UNITS.length - 1);
  return `${Number((bytes / 1000 ** power).toPrecision(3))} ${UNITS[power]}`;
}

interface FiguresProps {
  label: string;
  headers: string[];
  rows: ReactNode[][];
}

/** A short table that needs no sorting or paging. The first column names each row. */
export function Figures({ label, headers, rows }: FiguresProps) {
  const align = (index: number) => (index ? "pl-3 text-right whitespace-nowrap" : "text-left wrap-anywhere");
  return (
    <table aria-label={label} className="w-full tabular-nums">
      <thead className="text-muted-foreground text-xs">
        <tr>
          {headers.map((header, index) => (
            <th key={header} className={cn("pb-1 font-medium", align(index))}>
              {header}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((cells, row) => (
          <tr key={row} className="border-t">
            {cells.map((cell, index) => (
              <td key={index} className={cn("py-1.5", align(index))}>
                {cell}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
