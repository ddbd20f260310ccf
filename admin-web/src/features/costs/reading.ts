/** The import form's values, and the API's `CostReading` that they stand for. */
import type { Schemas } from "@/api/client";
import type { RowOf } from "@/api/resources";
import { BLANK_SPELLING } from "@/kit/form/spelling-fields";

export const FIELDS = [
  { name: "date", label: "Date" },
  { name: "source", label: "Source" },
  { name: "cost", label: "Cost" },
  { name: "subid", label: "Subid" },
  { name: "country", label: "Country" },
  { name: "campaign", label: "Campaign" },
  { name: "currency", label: "Currency" },
  { name: "timezone", label: "Time zone" },
  { name: "account", label: "Account" },
] as const;

type Columns = Record<`${(typeof FIELDS)[number]["name"]}_column`, string>;

export const BLANK_READING = {
  account: "",
  source_id: "",
  currency: "",
  timezone: "",
  sheet: "",
  ...BLANK_SPELLING,
  ...(Object.fromEntries(FIELDS.map(({ name }) => [`${name}_column`, ""])) as Columns),
  // A list, since a name with a dot in it cannot be a form's key.
  aliases: [] as { name: string; id: string }[],
};
export type ReadingValues = typeof BLANK_READING;
export type FileOutcome = Schemas["CostFileOutcome"];

export function readingOf({ aliases, ...values }: ReadingValues) {
  const given = Object.entries(values).filter(([name, value]) => value && name in BLANK_READING);
  const named = aliases.filter(({ id }) => id).map(({ name, id }) => [name, id] as const);
  return { choices: Object.fromEntries(given), source_names: Object.fromEntries(named) };
}

export function valuesOf({ reading: { source_names = {}, ...choices } }: RowOf<"cost-mappings">) {
  const given = Object.fromEntries(Object.entries(choices).filter(([, value]) => value));
  const aliases = Object.entries(source_names).map(([name, id]) => ({ name, id }));
  return { ...BLANK_READING, ...given, aliases };
}
