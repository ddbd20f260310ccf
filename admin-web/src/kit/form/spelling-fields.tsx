import { FieldRow } from "./field";
import { SelectField } from "./fields";

const FROM_THE_FILE = { value: "", label: "As the file shows" };

export const BLANK_SPELLING = { date_order: "", decimal_mark: "" };

/** For a file whose dates or numbers could be read in two ways. */
export function SpellingFields() {
  return (
    <FieldRow>
      <SelectField
        name="date_order"
        label="03/04/2026 is"
        options={[
          FROM_THE_FILE,
          { value: "day_first", label: "3 April" },
          { value: "month_first", label: "March 4" },
        ]}
      />
      <SelectField
        name="decimal_mark"
        label="Decimal mark"
        options={[FROM_THE_FILE, { value: ".", label: "Point: 1.25" }, { value: ",", label: "Comma: 1,25" }]}
      />
    </FieldRow>
  );
}

/** A multipart body of the values that are not empty. */
export function formData(values: Record<string, string | boolean | File | null>) {
  const body = new FormData();
  for (const [name, value] of Object.entries(values)) {
    if (value) body.append(name, value === true ? "true" : value);
  }
  return body;
}
