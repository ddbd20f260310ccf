/** The script tag, its debug output, and the site's listeners. */
import type { EventName } from "../../push-booster";

export const tag = document.currentScript?.dataset ?? {};

const isDebugging =
  ("debug" in tag && tag.debug !== "false") || location.search.includes("push-booster-debug");

export function debug(...what: unknown[]) {
  if (isDebugging) console.info("[Push Booster]", ...what);
}

export function callSite(callback: () => unknown) {
  new Promise((resolve) => resolve(callback())).catch(debug);
}

const listeners = new Set<[EventName, (detail?: string) => void]>();

export function on(...entry: [EventName, (detail?: string) => void]) {
  listeners.add(entry);
  return () => void listeners.delete(entry);
}

export function emit(event: EventName, detail?: string) {
  debug(event, detail ?? "");
  for (const [name, listener] of listeners) if (name === event) callSite(() => listener(detail));
}

export const fail = (error: unknown) => emit("error", error instanceof Error ? error.message : String(error));
