import { humanize } from "@/kit/format";
import { Button } from "@/kit/ui/button";
import { WEEKDAYS, type WeeklySlot } from "./timing";

type Days = WeeklySlot["days"];

export function DayButtons({ days, onChange }: { days: Days; onChange: (days: Days) => void }) {
  return (
    <div className="flex flex-wrap gap-1">
      {WEEKDAYS.map((day) => (
        <Button
          key={day}
          size="small"
          className="w-9 px-0 text-xs"
          variant={days.includes(day) ? "primary" : "outline"}
          aria-pressed={days.includes(day)}
          onClick={() => onChange(WEEKDAYS.filter((one) => days.includes(one) !== (one === day)))}
        >
          {humanize(day)}
        </Button>
      ))}
    </div>
  );
}
