import { Input } from "../ui/input";
import { MacroButtons } from "./macro-buttons";
import { Field, type FieldProps } from "./field";

interface MacroUrlFieldProps extends FieldProps {
  macros: string[];
  placeholder: string;
}

/** A URL, with buttons that insert a macro at the cursor. */
export function MacroUrlField({ macros, placeholder, ...field }: MacroUrlFieldProps) {
  return (
    <Field<string> {...field}>
      {(control, url, onChange) => (
        <>
          <Input
            {...control}
            inputMode="url"
            autoComplete="off"
            placeholder={placeholder}
            value={url}
            onChange={(event) => onChange(event.target.value)}
          />
          <MacroButtons inputId={control.id} macros={macros} onChange={onChange} />
        </>
      )}
    </Field>
  );
}
