/** The script that publishers' pages load. No error of ours reaches the page. */
import type { PushBooster, Ready } from "../../push-booster";
import type { Config } from "../shared/config";
import { fetchConfig } from "../shared/platform";
import { ask, offer } from "./asking";
import { callSite, debug, fail, on, tag } from "./log";
import { currentState, leave, obstacle, resume, setAttributes, setPreferredHour, track } from "./membership";
import { beginVisit, hasHappened, note } from "./visit";

async function orElse<T>(fallback: T, work: () => Promise<T>) {
  try {
    return await work();
  } catch (error) {
    fail(error);
    return fallback;
  }
}

async function loadConfig() {
  const config = await fetchConfig({ source_id: tag.sourceId ?? "", publisher_key: tag.publicKey ?? "" });
  debug("config", config);
  beginVisit(config);
  return config;
}

async function arrive(config?: Config) {
  if (!config) return;
  const canPush = [undefined, "blocked"].includes(obstacle());
  if (canPush) await resume(config).catch(fail);
  const state = await currentState(config);
  debug("state", state);
  if (state === "subscribed" || hasHappened("sync")) return;
  void (canPush ? note(config, "visit") : note(config, "visit", "unsupported"));
  offer(config).catch(fail);
}

function start() {
  const configured = orElse<Config | undefined>(undefined, loadConfig);
  const arrived = configured.then(arrive).catch(fail);
  const settled = <T>(fallback: T, work: (config?: Config) => Promise<T>) =>
    arrived.then(() => configured).then((config) => orElse(fallback, () => work(config)));

  const state = () => settled("unavailable", currentState);
  const api: PushBooster = {
    state,
    // It does not wait for the re-sync, which could outlast the click.
    subscribe: () => configured.then((config) => config && ask(config)).then(state),
    unsubscribe: () => settled(undefined, leave).then(state),
    setAttributes: (attributes) => settled(false, (config) => setAttributes(attributes, config)),
    setPreferredHour: (hour) => settled(false, (config) => setPreferredHour(hour, config)),
    track: (name) => settled(false, (config) => track(name, config)),
    on,
  };
  addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.closest("[data-push-booster-subscribe]")) void api.subscribe();
  });

  const waiting = window.pushBoosterReady;
  const push = (callback: Ready) => callSite(() => callback(api));
  window.PushBooster = api;
  window.pushBoosterReady = { push };
  if (Array.isArray(waiting)) (waiting as Ready[]).forEach(push);
}

// An element with that id would be a property of `window` too.
if (!window.PushBooster?.subscribe) callSite(start);
