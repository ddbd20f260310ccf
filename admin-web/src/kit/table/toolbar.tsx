import { useMutation } from "@tanstack/react-query";
import { ChevronDown, Columns3, Download, ListFilter, Search, X } from "lucide-react";
import { useEffect, useEffectEvent, useRef, useState, type ReactNode } from "react";
import { useKey } from "../keyboard";
import { useChosen } from "../pickers/choices";
import { Picker } from "../pickers/picker";
import { Button } from "../ui/button";
import { cn } from "../ui/cn";
import { Input } from "../ui/input";
import { toastError } from "../ui/toasts";
import { useDebounced } from "../use-debounced";
import type { Filter, TableState } from "./table-state";

export interface ToolbarProps<Row> {
  state: TableState<Row>;
  /** The placeholder of the search box. Without it there is none. */
  search?: string;
  onExport?: () => Promise<void>;
  /** More controls, after the filters. */
  tools?: ReactNode;
}

export function Toolbar<Row>({ state, search, onExport, tools }: ToolbarProps<Row>) {
  const [expanded, setExpanded] = useState(false);
  const exporting = useMutation({ mutationFn: async () => onExport?.(), onError: toastError });
  const shown = state.filters.filter((filter) => expanded || !filter.tucked || filter.id in state.filtering);
  const optional = state.columns.slice(state.fixed);
  return (
    <div className="flex flex-wrap items-center gap-2 p-2">
      {search && <SearchInput placeholder={search} value={state.q} onChange={(q) => state.refine({ q })} />}
      <div
        className={cn(
          "flex items-center gap-2 empty:hidden max-md:-m-1 max-md:overflow-x-auto max-md:p-1 md:contents",
          search ? "order-last w-full" : "min-w-0 flex-1",
        )}
      >
        {shown.map((filter) => (
          <FilterPicker
            key={filter.id}
            filter={filter}
            values={state.filtering[filter.id] ?? []}
            onChange={(values) => state.refine({ [filter.id]: values })}
          />
        ))}
        {shown.length < state.filters.length && (
          <Button variant="ghost" size="small" icon={ListFilter} onClick={() => setExpanded(true)}>
            More filters
          </Button>
        )}
        {state.narrowed && (
          <Button variant="ghost" size="small" icon={X} onClick={state.clear}>
            Reset
          </Button>
        )}
        {tools}
      </div>
      <div className="ml-auto flex gap-1">
        <Picker
          multiple
          label="Columns"
          align="end"
          clear="Back to the default columns"
          choices={{ options: optional.map(({ id, header }) => ({ value: id, label: header })) }}
          values={state.visible.slice(state.fixed).map((column) => column.id)}
          onChange={state.showColumns}
          trigger={
            <Button variant="ghost" size="small" icon={Columns3}>
              <span className="max-md:sr-only">Columns</span>
            </Button>
          }
        />
        {onExport && (
          <Button
            variant="ghost"
            size="small"
            icon={Download}
            title="Every matching row, not only this page"
            busy={exporting.isPending}
            onClick={() => exporting.mutate()}
          >
            <span className="max-md:sr-only">Export CSV</span>
          </Button>
        )}
      </div>
    </div>
  );
}

function SearchInput({
  placeholder,
  value,
  onChange,
}: {
  placeholder: string;
  value: string;
  onChange: (q: string) => void;
}) {
  const input = useRef<HTMLInputElement>(null);
  // While the box has the focus it shows what is typed; otherwise it follows the address.
  const [draft, setDraft] = useState<string>();
  const settled = useDebounced(draft);
  const send = (text?: string) => text !== undefined && text.trim() !== value && onChange(text.trim());
  const sendSettled = useEffectEvent(send);
  useEffect(() => void sendSettled(settled), [settled]);
  useKey("/", () => input.current?.focus());
  return (
    <div className="relative max-md:flex-1 md:w-60">
      <Search className="text-muted-foreground pointer-events-none absolute top-1/2 left-2 size-3.5 -translate-y-1/2" />
      <Input
        ref={input}
        type="search"
        aria-label={placeholder}
        aria-keyshortcuts="/"
        placeholder={placeholder}
        maxLength={200}
        className="pl-7 md:min-h-7"
        value={draft ?? value}
        onChange={(event) => setDraft(event.target.value)}
        onBlur={() => {
          send(draft);
          setDraft(undefined);
        }}
      />
    </div>
  );
}

function FilterPicker({
  filter,
  values,
  onChange,
}: {
  filter: Filter;
  values: string[];
  onChange: (values: string[]) => void;
}) {
  const [first] = useChosen(filter.choices, values.slice(0, 1));
  return (
    <Picker
      multiple
      clear="Clear"
      label={filter.label}
      choices={filter.choices}
      values={values}
      onChange={onChange}
      trigger={
        <Button
          size="small"
          className={cn("font-normal shadow-none", first ? "bg-accent border-transparent" : "border-border")}
        >
          {filter.label}
          {first && <span className="text-link max-w-40 truncate font-medium">{first.label || "None"}</span>}
          {values.length > 1 && <span className="text-link font-medium">+{values.length - 1}</span>}
          <ChevronDown className="text-muted-foreground size-3.5" />
        </Button>
      }
    />
  );
}
