import { ChevronsUpDown, X } from "lucide-react";
import { useState, type ComponentProps } from "react";
import { useChosen, type Choices } from "../pickers/choices";
import { Picker } from "../pickers/picker";
import { cn } from "../ui/cn";
import { CONTROL } from "../ui/input";
import { Field, type FieldProps } from "./field";

const CHIP = "bg-muted inline-flex h-5.5 max-w-full items-center gap-1 rounded px-1.5 text-xs";
const CHIPS_SHOWN = 12;

interface PickerFieldProps extends FieldProps {
  choices: Choices;
  /** What choosing nothing means, such as "All countries". */
  placeholder?: string;
  /** The value is a list. */
  multiple?: boolean;
  /** Lets a single choice be emptied, to this value. */
  empty?: null | "";
  /** Offers to create a record from a typed name, for a resource that needs nothing else. */
  creatable?: boolean;
}

export function PickerField({
  choices,
  placeholder = "Choose…",
  multiple,
  empty,
  creatable,
  ...field
}: PickerFieldProps) {
  return (
    <Field<string[] | string | null | undefined> {...field}>
      {(control, value, onChange) => {
        const values = Array.isArray(value) ? value : value ? [value] : [];
        return (
          <Picker
            label={field.label}
            choices={choices}
            values={values}
            multiple={multiple}
            creatable={creatable}
            clear={multiple || empty !== undefined ? "Clear" : undefined}
            onChange={(chosen) => onChange(multiple ? chosen : (chosen[0] ?? empty))}
            trigger={
              <ChosenButton
                {...control}
                choices={choices}
                values={values}
                chips={multiple}
                placeholder={placeholder}
              />
            }
          />
        );
      }}
    </Field>
  );
}

type ChosenProps = ComponentProps<"button"> & {
  choices: Choices;
  values: string[];
  chips?: boolean;
  placeholder: string;
};

function ChosenButton({ choices, values, chips, placeholder, ...button }: ChosenProps) {
  const chosen = useChosen(choices, values.slice(0, CHIPS_SHOWN));
  return (
    <button
      type="button"
      role="combobox"
      {...button}
      className={cn(CONTROL, "flex items-center gap-2 py-1 text-left")}
    >
      <span className="flex min-w-0 flex-1 flex-wrap gap-1">
        {chosen.map(({ value, label }) => (
          <span key={value} className={chips ? CHIP : "flex min-w-0"}>
            <span className="truncate">{label}</span>
          </span>
        ))}
        {values.length > CHIPS_SHOWN && <span className={CHIP}>+{values.length - CHIPS_SHOWN}</span>}
        {!values.length && <span className="text-muted-foreground truncate">{placeholder}</span>}
      </span>
      <ChevronsUpDown className="text-muted-foreground size-3.5" />
    </button>
  );
}

const SEPARATORS = /[,;\t\r\n]/;

/** A list of free texts. A pasted column or comma-separated list becomes one item for each entry. */
export function TagsField({ placeholder, ...field }: FieldProps & { placeholder?: string }) {
  const [draft, setDraft] = useState("");
  return (
    <Field<string[]> {...field}>
      {(control, tags, onChange) => {
        function add(text: string) {
          const entries = text
            .split(SEPARATORS)
            .map((entry) => entry.trim())
            .filter(Boolean);
          if (entries.length) onChange([...new Set([...tags, ...entries])]);
          setDraft("");
        }
        return (
          <div
            className={cn(
              CONTROL,
              "outline-link has-aria-invalid:border-bad has-disabled:bg-muted flex max-h-40 flex-wrap items-center gap-1 overflow-y-auto py-1 -outline-offset-1 has-[input:focus]:outline-2",
            )}
          >
            {tags.map((tag) => (
              <span key={tag} className={CHIP}>
                <span className="truncate">{tag}</span>
                <button
                  type="button"
                  aria-label={`Remove ${tag}`}
                  onClick={() => onChange(tags.filter((other) => other !== tag))}
                >
                  <X className="size-3" />
                </button>
              </span>
            ))}
            <input
              {...control}
              autoComplete="off"
              className="placeholder:text-muted-foreground w-24 flex-1 outline-none"
              placeholder={tags.length ? undefined : placeholder}
              value={draft}
              onChange={({ target }) =>
                SEPARATORS.test(target.value) ? add(target.value) : setDraft(target.value)
              }
              onBlur={() => add(draft)}
              onPaste={(event) => {
                const pasted = event.clipboardData.getData("text");
                // An input would join the pasted lines into one.
                if (!SEPARATORS.test(pasted)) return;
                event.preventDefault();
                add(draft + pasted);
              }}
              onKeyDown={(event) => {
                if (event.key === "Backspace" && !draft) onChange(tags.slice(0, -1));
                if (event.key !== "Enter" || !draft) return;
                event.preventDefault();
                add(draft);
              }}
            />
          </div>
        );
      }}
    </Field>
  );
}
