import { Input } from "../ui/input";
import { Field, type FieldProps } from "./field";

/** The value is a `File`, or null. */
export function FileField({ accept, ...field }: FieldProps & { accept?: string }) {
  return (
    <Field<File | null> {...field}>
      {(control, _, onChange) => (
        <Input
          {...control}
          type="file"
          accept={accept}
          className="file:text-link py-1.5 file:mr-3 file:font-medium"
          onChange={({ target }) => onChange(target.files?.[0] ?? null)}
        />
      )}
    </Field>
  );
}
