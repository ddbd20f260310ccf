import { CalendarDays } from "lucide-react";
import { lazy, Suspense, useState, type ComponentProps } from "react";
import { Button } from "../ui/button";
import { useRange } from "./range";

// Loaded on first use, which keeps the popover's code off the first screen.
const RangePopover = lazy(() => import("./range-popover"));

export function RangePicker() {
  const [used, setUsed] = useState(false);
  if (!used) return <RangeButton aria-haspopup="dialog" onClick={() => setUsed(true)} />;
  return (
    <Suspense fallback={<RangeButton />}>
      <RangePopover trigger={<RangeButton />} />
    </Suspense>
  );
}

function RangeButton(props: ComponentProps<"button">) {
  const { label, timezone } = useRange();
  return (
    <Button icon={CalendarDays} title="Date range and time zone" {...props}>
      {label}
      <span className="text-muted-foreground font-normal">
        {timezone.split("/").at(-1)?.replaceAll("_", " ")}
      </span>
    </Button>
  );
}
