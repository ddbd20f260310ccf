import { ChevronLeft, ChevronRight } from "lucide-react";
import { formatCount } from "../format";
import { IconButton } from "../ui/button";
import { Select } from "../ui/input";
import { PAGE_SIZES, type TableState } from "./table-state";

const SIZES = PAGE_SIZES.map((size) => ({ value: String(size), label: `${size} a page` }));

export function Pager<Row>({ state, total }: { state: TableState<Row>; total: number }) {
  const { page, size } = state;
  const [first, last] = [(page - 1) * size + 1, Math.min(page * size, total)];
  return (
    <div className="text-muted-foreground flex min-h-9 items-center gap-1 border-t py-1 pr-2 pl-3 text-xs">
      <span role="status" className="mr-auto tabular-nums">
        {formatCount(first)}–{formatCount(last)} of {formatCount(total)}
      </span>
      {total > Math.min(...PAGE_SIZES) && (
        <>
          <Select
            aria-label="Rows on a page"
            className="w-auto border-transparent shadow-none md:min-h-7 md:text-xs"
            options={SIZES}
            value={size}
            onChange={(event) => state.refine({ size: event.target.value })}
          />
          <IconButton
            label="Previous page"
            icon={ChevronLeft}
            disabled={page === 1}
            onClick={() => state.goTo(page - 1)}
          />
          <IconButton
            label="Next page"
            icon={ChevronRight}
            disabled={last >= total}
            onClick={() => state.goTo(page + 1)}
          />
        </>
      )}
    </div>
  );
}
