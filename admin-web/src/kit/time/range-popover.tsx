import { useState, type ReactElement } from "react";
import { TIME_ZONE_OPTIONS } from "../pickers/standard-choices";
import { Button } from "../ui/button";
import { cn } from "../ui/cn";
import { Input, Select } from "../ui/input";
import { ITEM, Popover } from "../ui/popover";
import { PRESETS, useRange } from "./range";

const LABEL = "text-muted-foreground grid gap-1 text-xs font-medium *:text-foreground *:font-normal";

export default function RangePopover({ trigger }: { trigger: ReactElement }) {
  const [open, setOpen] = useState(true);
  return (
    <Popover open={open} onOpenChange={setOpen} label="Date range" align="end" trigger={trigger}>
      <RangeForm close={() => setOpen(false)} />
    </Popover>
  );
}

function RangeForm({ close }: { close: () => void }) {
  const range = useRange();
  const [from, setFrom] = useState(range.from);
  const [to, setTo] = useState(range.to);
  const listed = TIME_ZONE_OPTIONS.some((zone) => zone.value === range.timezone);
  const zones = listed
    ? TIME_ZONE_OPTIONS
    : [{ value: range.timezone, label: range.timezone }, ...TIME_ZONE_OPTIONS];

  function choose(key: string) {
    range.choose(key);
    close();
  }

  return (
    <div className="flex overflow-y-auto">
      <div className="grid w-32 shrink-0 content-start border-r p-1">
        {PRESETS.map(({ key, label }) => (
          <button
            key={key}
            type="button"
            aria-pressed={key === range.key}
            className={cn(
              ITEM,
              "hover:bg-muted focus-visible:bg-muted",
              key === range.key && "text-link font-medium",
            )}
            onClick={() => choose(key)}
          >
            {label}
          </button>
        ))}
      </div>
      <form
        className="grid w-52 content-between gap-2 p-3"
        onSubmit={(event) => {
          event.preventDefault();
          choose(`${from}..${to}`);
        }}
      >
        <label className={LABEL}>
          From
          <Input
            type="date"
            required
            value={from}
            min="2000-01-01"
            max={to}
            onChange={(event) => setFrom(event.target.value)}
          />
        </label>
        <label className={LABEL}>
          To
          <Input
            type="date"
            required
            value={to}
            min={from}
            max="2099-12-31"
            onChange={(event) => setTo(event.target.value)}
          />
        </label>
        <Button type="submit">Apply dates</Button>
        <label className={cn(LABEL, "border-t pt-2")}>
          Time zone
          <Select
            options={zones}
            value={range.timezone}
            onChange={(event) => range.choose(range.key, event.target.value)}
          />
        </label>
      </form>
    </div>
  );
}
