import type { ReactNode } from "react";

interface PlainTableProps {
  label: string;
  headers: string[];
  /** How many of the last columns hold numbers. */
  numeric?: number;
  rows: ReactNode[][];
}

/** A few rows that need no sorting or paging, as in a preview. */
export function PlainTable({ label, headers, numeric = 0, rows }: PlainTableProps) {
  const align = (at: number) => (at >= headers.length - numeric ? "text-right" : undefined);
  return (
    <div role="region" aria-label={label} tabIndex={0} className="max-h-96 overflow-auto rounded-md border">
      <table className="w-full text-left whitespace-nowrap">
        <thead className="bg-muted text-muted-foreground sticky top-0 text-xs">
          <tr className="*:px-2 *:py-1.5 *:font-medium">
            {headers.map((header, at) => (
              <th key={header} className={align(at)}>
                {header}
              </th>
            ))}
          </tr>
        </thead>
        <tbody className="divide-y">
          {rows.map((cells, number) => (
            <tr key={number} className="*:px-2 *:py-1.5">
              {cells.map((cell, at) => (
                <td key={at} className={align(at)}>
                  {cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
