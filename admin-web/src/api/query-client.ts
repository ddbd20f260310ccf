import { QueryClient } from "@tanstack/react-query";
import { ApiError } from "./errors";

export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      staleTime: 5_000,
      // The browser's idea of being offline says nothing about a server on the same machine or network.
      networkMode: "always",
      retry: (failures, error) => failures < 2 && error instanceof ApiError && error.passing,
    },
    mutations: { networkMode: "always" },
  },
});

const deleted = new WeakSet<object>();

/** A deleted record's page can stay on the screen for a moment, and must not ask for it again. */
export function markDeleted(path: string) {
  for (const query of queryClient.getQueryCache().getAll()) {
    if (String(query.queryKey[0]).startsWith(path)) deleted.add(query);
  }
}

/** Names and counts appear on many screens, so any change makes everything stale. Only what shows is fetched. */
export const refreshAll = () => queryClient.invalidateQueries({ predicate: (query) => !deleted.has(query) });
