import { useMutation } from "@tanstack/react-query";
import { Command } from "cmdk";
import { Check, Search } from "lucide-react";
import { useState, type ReactElement } from "react";
import { call } from "@/api/client";
import { refreshAll } from "@/api/query-client";
import { useCan } from "@/api/session";
import { Button } from "../ui/button";
import { cn } from "../ui/cn";
import type { Option } from "../ui/input";
import { ITEM, Popover } from "../ui/popover";
import { toastError } from "../ui/toasts";
import { useMatches, type Choices } from "./choices";

const CREATE = "create";

interface ListProps {
  label: string;
  choices: Choices;
  values: readonly string[];
  multiple?: boolean;
  /** The text of a button that empties the choice. */
  clear?: string;
  creatable?: boolean;
  onChange: (values: string[]) => void;
}

export function Picker({ trigger, align, ...list }: ListProps & { trigger: ReactElement; align?: "end" }) {
  const [open, setOpen] = useState(false);
  function change(values: string[]) {
    list.onChange(values);
    if (!list.multiple || !values.length) setOpen(false);
  }
  return (
    // Modal, or a dialog beneath would keep the list from scrolling.
    <Popover
      modal
      open={open}
      onOpenChange={setOpen}
      label={`Choose: ${list.label}`}
      trigger={trigger}
      align={align}
    >
      <ChoiceList {...list} onChange={change} />
    </Popover>
  );
}

export function SearchBox(props: {
  value: string;
  placeholder: string;
  onValueChange: (text: string) => void;
}) {
  return (
    <div className="flex items-center gap-2 border-b px-3">
      <Search className="text-muted-foreground" />
      <Command.Input
        autoFocus
        maxLength={200}
        className="placeholder:text-muted-foreground h-10 min-w-0 flex-1 text-base outline-none md:text-sm"
        {...props}
      />
    </div>
  );
}

function ChoiceList({ label, choices, values, multiple, clear, creatable, onChange }: ListProps) {
  const [search, setSearch] = useState("");
  const [pointedAt, setPointedAt] = useState("");
  const { options, more, loading, error } = useMatches(choices, search);
  const open = "options" in choices && choices.open;
  const unlisted =
    open && !search ? values.filter((value) => !options.some((one) => one.value === value)) : [];
  const shown: Option[] = [...unlisted.map((value) => ({ value, label: value })), ...options];
  const can = useCan();
  const name = search.trim();
  const resource =
    creatable && "resource" in choices && can(choices.resource.write) ? choices.resource : undefined;
  const create = useMutation({
    mutationFn: () => call<{ id: string }>("POST", resource?.name ?? "", { body: { name } }),
    onSuccess: ({ id }) => {
      choose(id);
      void refreshAll();
    },
    onError: toastError,
  });
  if (
    resource &&
    name &&
    !loading &&
    !options.some((one) => one.label.toLowerCase() === name.toLowerCase())
  ) {
    shown.push({ value: CREATE, label: `Create “${name}”` });
  }
  const current = shown.find((option) => option.value === pointedAt) ?? shown[0];

  function choose(value: string) {
    if (!multiple) return onChange([value]);
    onChange(values.includes(value) ? values.filter((other) => other !== value) : [...values, value]);
    setSearch("");
  }

  return (
    <Command
      label={`Search ${label}`}
      shouldFilter={false}
      value={current?.value ?? ""}
      onValueChange={setPointedAt}
      // Enter must not choose from the matches of what was typed before.
      onKeyDown={(event) => event.key === "Enter" && loading && event.preventDefault()}
      className="flex min-h-0 w-72 min-w-(--radix-popover-trigger-width) flex-col"
    >
      <SearchBox
        value={search}
        onValueChange={setSearch}
        placeholder={open ? "Type a value" : resource ? "Search, or type a new name" : "Search"}
      />
      <Command.List label="Matches" className="max-h-72 overflow-y-auto p-1">
        {shown.map((option) => (
          <Command.Item
            key={option.value}
            value={option.value}
            onSelect={() =>
              option.value !== CREATE ? choose(option.value) : create.isPending || create.mutate()
            }
            aria-checked={values.includes(option.value)}
            className={ITEM}
          >
            <Check className={cn("text-link", !values.includes(option.value) && "invisible")} />
            <span className="truncate">{option.label}</span>
            <span className="text-muted-foreground ml-auto max-w-[45%] truncate text-xs">
              {option.detail}
            </span>
          </Command.Item>
        ))}
      </Command.List>
      {(!shown.length || more) && (
        <p className="text-muted-foreground px-3 pt-1 pb-3">
          {error?.message ??
            (more
              ? "There are more. Type to narrow the list."
              : loading
                ? "Searching…"
                : open
                  ? "Type, then press Enter."
                  : search
                    ? "Nothing matches."
                    : "There are none yet.")}
        </p>
      )}
      {clear && values.length > 0 && (
        <div className="border-t p-1">
          <Button
            variant="ghost"
            size="small"
            className="w-full"
            onKeyDown={(event) => event.key === "Enter" && event.stopPropagation()}
            onClick={() => onChange([])}
          >
            {clear}
          </Button>
        </div>
      )}
    </Command>
  );
}
