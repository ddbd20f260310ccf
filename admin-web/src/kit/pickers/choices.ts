/** What a picker offers: a fixed list, or a resource that the server searches by name. */
import { keepPreviousData, useQueries, useQuery } from "@tanstack/react-query";
import { readQuery, type Page, type QueryOf, type ResourceName, type RowOf } from "@/api/resources";
import { humanize } from "../format";
import type { Resource } from "../resource";
import type { Option } from "../ui/input";
import { useDebounced } from "../use-debounced";

export type Choices =
  | { options: readonly Option[]; /** Whatever is typed may be chosen too. */ open?: boolean }
  | { resource: Resource; query?: object };

const SHOWN = 50;
// Keeps the address of a look-up within what proxies accept.
const IDS_PER_REQUEST = 100;

export const optionsOf = (...values: string[]): Option[] =>
  values.map((value) => ({ value, label: humanize(value) }));

export const oneOf = (...values: string[]): Choices => ({ options: optionsOf(...values) });

export const ANY_TEXT: Choices = { options: [], open: true };

export const recordsOf = <Name extends ResourceName>(resource: Resource<Name>, query?: QueryOf<Name>) =>
  ({ resource, query }) as unknown as Choices;

type Rows = Page<RowOf<ResourceName>>;

const toOptions = (resource: Resource, page?: Rows): Option[] =>
  page?.items.map((row) => ({ value: row.id, label: resource.label(row), detail: resource.detail?.(row) })) ??
  [];

export function useMatches(choices: Choices, search: string) {
  const text = search.trim();
  const q = useDebounced(text);
  const remote = "resource" in choices ? choices : undefined;
  const found = useQuery({
    ...readQuery<Rows>(remote?.resource.name ?? "", { ...remote?.query, q, limit: SHOWN }),
    enabled: !!remote,
    placeholderData: keepPreviousData,
  });
  if ("resource" in choices) {
    const more = (found.data?.total ?? 0) > SHOWN;
    const loading = found.isPending || found.isPlaceholderData || q !== text;
    return { options: toOptions(choices.resource, found.data), more, loading, error: found.error };
  }
  const wanted = text.toLowerCase();
  const exact = ({ value, label }: Option) =>
    value.toLowerCase() === wanted || label.toLowerCase() === wanted;
  const options = choices.options
    .filter(({ value, label }) => `${label} ${value}`.toLowerCase().includes(wanted))
    .sort((a, b) => Number(exact(b)) - Number(exact(a)));
  if (choices.open && text && !options.some(exact)) options.push({ value: text, label: text });
  return { options, more: false, loading: false, error: null };
}

/** The chosen values with their names. */
export function useChosen(choices: Choices, values: readonly string[]): Option[] {
  const resource = "resource" in choices ? choices.resource : undefined;
  const batches = Array.from({ length: resource ? Math.ceil(values.length / IDS_PER_REQUEST) : 0 }, (_, n) =>
    values.slice(n * IDS_PER_REQUEST, (n + 1) * IDS_PER_REQUEST),
  );
  const pages = useQueries({
    queries: batches.map((id) => readQuery<Rows>(resource?.name ?? "", { id, limit: IDS_PER_REQUEST })),
  });
  const known =
    "options" in choices ? choices.options : pages.flatMap((page) => toOptions(choices.resource, page.data));
  const loading = pages.some((page) => page.isPending);
  return values.map(
    (value) => known.find((option) => option.value === value) ?? { value, label: loading ? "…" : value },
  );
}
