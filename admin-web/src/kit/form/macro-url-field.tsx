import { Input } from "../ui/input";
import { Field, type FieldProps } from "./field";

interface MacroUrlFieldProps extends FieldProps {
  macros: string[];
  placeholder: string;
}

/** A URL, with buttons that insert a macro at the cursor. */
export function MacroUrlField({ macros, placeholder, ...field }: MacroUrlFieldProps) {
  return (
    <Field<string> {...field}>
      {(control, url, onChange) => {
        function insert(macro: string) {
          const input = document.getElementById(control.id) as HTMLInputElement;
          input.setRangeText(
            `{${macro}}`,
            input.selectionStart ?? url.length,
            input.selectionEnd ?? url.length,
            "end",
          );
          onChange(input.value);
          input.focus();
        }
        return (
          <>
            <Input
              {...control}
              inputMode="url"
              autoComplete="off"
              placeholder={placeholder}
              value={url}
              onChange={(event) => onChange(event.target.value)}
            />
            <div className="flex flex-wrap gap-1">
              {macros.map((macro) => (
                <button
                  key={macro}
                  type="button"
                  // So many more tab stops would slow down those who simply type the macro.
                  tabIndex={-1}
                  className="bg-muted hover:bg-accent hover:text-link h-6 rounded px-1.5 text-xs"
                  onClick={() => insert(macro)}
                >
                  {macro}
                </button>
              ))}
            </div>
          </>
        );
      }}
    </Field>
  );
}
