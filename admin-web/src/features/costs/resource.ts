import { useQuery } from "@tanstack/react-query";
import { readQuery } from "@/api/resources";
import type { Choices } from "@/kit/pickers/choices";
import { defineResource } from "@/kit/resource";

const ACCESS = { read: "reports:read", write: "costs:write" } as const;

export const COSTS = defineResource({
  name: "costs",
  noun: "cost",
  ...ACCESS,
  label: (cost) => [cost.source_name, cost.day, cost.subid, cost.country].filter(Boolean).join(" "),
  link: (cost) => `/costs?source_id=${cost.source_id}`,
});

export const COST_IMPORTS = defineResource({
  name: "cost-imports",
  noun: "import",
  ...ACCESS,
  label: (record) => record.name,
  link: ({ id, first_day, last_day }) => `/costs?import_id=${id}&range=${first_day}..${last_day}`,
});

export const COST_MAPPINGS = defineResource({
  name: "cost-mappings",
  noun: "mapping",
  ...ACCESS,
  label: (mapping) => mapping.name,
  link: (mapping) => `/costs/mappings?q=${mapping.id}`,
});

/** Those that imports have named, or a new one. */
export function useAccounts(): Choices {
  const { data = [] } = useQuery(readQuery<string[]>("traffic-accounts"));
  return { options: data.map((value) => ({ value, label: value })), open: true };
}
