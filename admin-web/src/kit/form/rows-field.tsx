import { Plus, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { Button, IconButton } from "../ui/button";
import { Field, type FieldProps } from "./field";

interface RowsFieldProps<Row> extends FieldProps {
  noun: string;
  blank: Row;
  most: number;
  children: (row: Row, change: (changes: Partial<Row>) => void) => ReactNode;
}

/** A short list of objects, each edited on a line of its own. */
export function RowsField<Row>({ noun, blank, most, children, ...field }: RowsFieldProps<Row>) {
  return (
    <Field<Row[]> {...field}>
      {(control, rows, onChange) => (
        <div className="space-y-2">
          {rows.map((row, index) => (
            <div
              key={index}
              role="group"
              aria-label={`${field.label}: ${noun} ${index + 1}`}
              className="flex items-start gap-2 rounded-md border p-2"
            >
              <div className="flex min-w-0 flex-1 flex-wrap items-center gap-2">
                {children(row, (changes) =>
                  onChange(rows.map((other, at) => (at === index ? { ...row, ...changes } : other))),
                )}
              </div>
              <IconButton
                label={`Remove ${noun} ${index + 1}`}
                icon={Trash2}
                onClick={() => onChange(rows.filter((_, at) => at !== index))}
              />
            </div>
          ))}
          <Button
            {...control}
            aria-label={`Add a ${noun}`}
            size="small"
            icon={Plus}
            disabled={rows.length >= most}
            onClick={() => onChange([...rows, blank])}
          >
            Add a {noun}
          </Button>
        </div>
      )}
    </Field>
  );
}
