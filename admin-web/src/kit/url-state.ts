import { useNavigate, useSearchParams } from "react-router";

export type UrlChanges = Record<string, string | readonly string[] | undefined>;

/** An empty value removes the parameter. */
export function withParams(current: URLSearchParams | string, changes: UrlChanges) {
  const next = new URLSearchParams(current);
  for (const [name, value] of Object.entries(changes)) {
    next.delete(name);
    for (const item of typeof value === "object" ? value : value ? [value] : []) next.append(name, item);
  }
  return `?${next}`;
}

/** The query string as state. A change replaces the history entry unless `push` is set. */
export function useUrlState() {
  const [params] = useSearchParams();
  const navigate = useNavigate();
  // The address bar is ahead of `params` while a render is pending, so quick changes build on each other.
  const change = (changes: UrlChanges, push = false) =>
    void navigate(withParams(location.search, changes), { replace: !push });
  return [params, change] as const;
}
