/** Joining, staying and leaving. These may reject; `main.ts` keeps that from the page. */
import type { State } from "../../push-booster";
import type { Config } from "../shared/config";
import { call, fetchConfig, Refusal, sleep } from "../shared/platform";
import { inTurn, keepConfig, read, write, type Member } from "../shared/store";
import { isInStep, sync } from "../shared/syncing";
import { debug, emit } from "./log";
import { findSubscribed, register } from "./registration";
import { attribution, fit, hasHappened, once, randomId } from "./visit";

const ATTRIBUTE_NAME = /^[\w.-]{1,40}$/;
const MAX_ATTRIBUTES = 50;

const isMember = (member?: Member): member is Member & Required<Pick<Member, "held">> =>
  !!member?.held && !member.left;

/** Why this browser cannot subscribe, if it cannot. */
export function obstacle(): State | undefined {
  if (
    "serviceWorker" in navigator &&
    "PushManager" in window &&
    "Notification" in window &&
    navigator.locks
  ) {
    return Notification.permission === "denied" ? "blocked" : undefined;
  }
  // Only Safari has `standalone`, and an iPad calls itself a Mac.
  const isIos = /iPhone|iPad|Macintosh/.test(navigator.userAgent) && navigator.maxTouchPoints > 1;
  const isApp = (navigator as { standalone?: boolean }).standalone;
  return isIos && !isApp && isSecureContext ? "needs-home-screen" : "unsupported";
}

export async function currentState(config?: Config): Promise<State> {
  const found = obstacle();
  if (found) return found;
  if (Notification.permission === "granted" && isMember(await read("member"))) return "subscribed";
  return config?.accepts_new_subscribers ? "unsubscribed" : "unavailable";
}

/** A subscriber stays with its first source, whichever of the site's sources this page names. */
async function bringInStep(member: Member, pageConfig: Config, always: boolean) {
  const { source_id } = member.details;
  const config = source_id === pageConfig.source_id ? pageConfig : await fetchConfig({ source_id });
  const found = await findSubscribed();
  if (!always && hasHappened("sync") && found && isInStep(found.subscription, member, config)) return;
  await keepConfig(config);
  await sync(found?.registration ?? (await register(config.service_worker_config.path)), member, config);
  once("sync");
  debug("synced", member.held?.subscription_id);
}

export const join = (config: Config) =>
  inTurn("subscription", async () => {
    const earlier = await read("member");
    const member = { details: attribution(config), held: earlier?.held, asked: true };
    // Stored first, so that the next page finishes what this one cannot.
    await write("member", isMember(earlier) ? { ...earlier, asked: true } : member);
    await write("refusedAt", undefined);
    await bringInStep((await read("member")) ?? member, config, true);
  });

/** On each page load. The platform hears of it once in a visit, or when something has changed. */
export const resume = (config: Config) =>
  inTurn("subscription", async () => {
    const member = await read("member");
    if (Notification.permission !== "granted" || member?.left) return recordLeaving(member, config);
    if (member) return bringInStep(member, config, !!(member.asked || (await read("attributes"))));
    // Imported from another platform, or the site's storage was cleared.
    if (once("search") && (await findSubscribed()))
      await bringInStep({ details: attribution(config) }, config, true);
  });

export const leave = (config?: Config) =>
  inTurn("subscription", async () => {
    await write("refusedAt", Date.now());
    await (await findSubscribed())?.subscription.unsubscribe();
    await recordLeaving(await read("member"), config ?? (await read("config")));
  });

async function recordLeaving(member?: Member, config?: Config) {
  if (!member || member.left === "told") return;
  await write("member", { ...member, left: "untold" });
  if (isMember(member)) {
    await write("refusedAt", Date.now());
    emit("unsubscribed");
  }
  if (!config) return;
  if (member.held) await call(config.unsubscribe_url, { ...member.held, source_id: config.source_id });
  await write("member", { ...member, left: "told" });
}

export const setAttributes = (given: Record<string, string | number | boolean | null>, config?: Config) =>
  inTurn("subscription", async () => {
    const waiting = { ...(await read("attributes")) };
    for (const [name, value] of Object.entries(given)) {
      if (!ATTRIBUTE_NAME.test(name)) throw new Error(`${name}: use up to 40 letters, digits, _, . and -`);
      waiting[name] = fit(String(value ?? ""));
    }
    if (Object.keys(waiting).length > MAX_ATTRIBUTES)
      throw new Error(`Use at most ${MAX_ATTRIBUTES} attributes`);
    await write("attributes", waiting);
    const member = await read("member");
    if (config && isMember(member)) await bringInStep(member, config, true);
    return true;
  });

export async function setPreferredHour(hour: number | null, config?: Config) {
  if (hour !== null && !/^(1?\d|2[0-3])$/.test(String(hour))) throw new Error("Use an hour from 0 to 23");
  return setAttributes({ preferred_hour: hour }, config);
}

export async function track(name: string, config?: Config) {
  const member = await read("member");
  if (!config || !isMember(member)) return false;
  const report = { ...member.held, name, event_id: randomId() };
  for (let attempt = 1; ; attempt++) {
    try {
      await call(`${config.events_url}/custom`, report);
      return true;
    } catch (error) {
      // A new subscriber takes a moment to become readable.
      if (attempt > 3 || !(error instanceof Refusal && error.status === 404)) throw error;
      await sleep(attempt * 1000);
    }
  }
}
