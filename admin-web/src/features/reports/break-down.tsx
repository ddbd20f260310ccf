import { ListTree } from "lucide-react";
import { Picker } from "@/kit/pickers/picker";
import { addDays, useRange, type Days } from "@/kit/time/range";
import { IconButton } from "@/kit/ui/button";
import { useUrlState } from "@/kit/url-state";
import { isRecurring, isTime, type Dimension, type ReportRow } from "./dimensions";
import { dimensionChoices } from "./grouping-bar";

/** The days of `range` that the row stands for. */
function daysOf({ day, week, month }: ReportRow, range: Days) {
  const firsts = [range.from, day, week, month];
  const lasts = [
    range.to,
    day,
    week && addDays(week, 6),
    month && addDays(`${addDays(month, 31).slice(0, 8)}01`, -1),
  ];
  return `${firsts.filter(Boolean).sort().at(-1)}..${lasts.filter(Boolean).sort()[0]}`;
}

interface BreakDownProps {
  row: ReportRow;
  groups: Dimension[];
  /** Default: every grouping. */
  offered?: Dimension[];
}

/** Narrows the screen to one row, and groups that by something else. Back returns. */
export function BreakDown({ row, groups, offered }: BreakDownProps) {
  const range = useRange();
  const [, change] = useUrlState();
  if (row.hour || groups.some((group) => isRecurring(group) || row[group.key] == null)) return null;

  function breakDown([by]: string[]) {
    const filters = groups
      .filter((group) => !isTime(group))
      .map(({ key }) => [key, [row[key] as string]] as const);
    const days = groups.some(isTime) && { range: daysOf(row, range) };
    change({ ...Object.fromEntries(filters), ...days, group_by: by, page: undefined }, true);
  }

  return (
    <Picker
      label="Break down by"
      align="end"
      choices={dimensionChoices(groups, offered)}
      values={[]}
      onChange={breakDown}
      trigger={
        <IconButton icon={ListTree} label={`Break down ${groups.map(({ text }) => text(row)).join(", ")}`} />
      }
    />
  );
}
