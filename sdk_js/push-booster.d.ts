/** The script's API. Copy this file into a TypeScript site. No method throws or rejects. */

export type State =
  | "subscribed"
  /** Not subscribed, and may be asked. */
  | "unsubscribed"
  /** The visitor has blocked notifications in the browser. */
  | "blocked"
  /** An iPhone or iPad, where the site must first be added to the Home Screen. */
  | "needs-home-screen"
  | "unsupported"
  /** The source is paused, refuses this site, or cannot be reached. */
  | "unavailable";

export type EventName = "prompt" | "subscribed" | "denied" | "unsubscribed" | "error";

export interface PushBooster {
  state(): Promise<State>;
  /** Call it from a click. Resolves to the state afterwards. */
  subscribe(): Promise<State>;
  unsubscribe(): Promise<State>;
  /** Null removes one. Before subscribing they wait for it. False if the platform did not take them. */
  setAttributes(attributes: Record<string, string | number | boolean | null>): Promise<boolean>;
  /** The hour of the visitor's own clock, 0 to 23, for campaigns that send at best times. Null removes it. */
  setPreferredHour(hour: number | null): Promise<boolean>;
  /** Counts an event of the site's own. False unless the visitor is subscribed and it was stored. */
  track(name: string): Promise<boolean>;
  /** For `error`, `detail` is the cause. Returns a function that removes the listener. */
  on(event: EventName, listener: (detail?: string) => void): () => void;
}

export type Ready = (api: PushBooster) => void;

declare global {
  interface Window {
    PushBooster?: PushBooster;
    /** `(window.pushBoosterReady ??= []).push(api => ...)` works before and after the script loads. */
    pushBoosterReady?: { push(callback: Ready): unknown };
  }
}
