/** Calls to the platform. Bodies go as plain text, which needs no preflight. */
import type { Config } from "./config";

// The server fills it in.
declare const PUBLIC_URL: string;
export const BASE = PUBLIC_URL;

export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export const sleep = (milliseconds: number) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export function within<T>(seconds: number, work: Promise<T>, what: string): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`${what} took over ${seconds} s`)), seconds * 1000);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** A GET, or a POST of `body`. Resolves to undefined on 204. */
export function call<T = undefined>(url: string, body?: object, seconds = 10): Promise<T> {
  const exchange = async () => {
    const post = body && { method: "POST", body: JSON.stringify(body) };
    // With `keepalive`, a report outlives a page that redirects.
    const response = await fetch(url, { credentials: "omit", keepalive: true, ...post });
    if (!response.ok) throw new Refusal(response.status, await response.text());
    return (response.status === 204 ? undefined : await response.json()) as T;
  };
  return within(seconds, exchange(), "The platform");
}

export const fetchConfig = (query: { source_id: string; publisher_key?: string }) =>
  call<Config>(`${BASE}/api/sdk/config?${new URLSearchParams(query).toString()}`);
