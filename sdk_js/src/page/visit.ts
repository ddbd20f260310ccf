/** One tab's stay on the site: where it came from, and which steps of the funnel it has taken. */
import { TOKENS, type Config } from "../shared/config";
import { call } from "../shared/platform";
import { locale } from "../shared/syncing";
import { debug, tag } from "./log";

type Step = "visit" | "unsupported" | "prompt_shown" | "accepted" | "denied";

const KEY = `push-booster ${tag.sourceId}`;
// As ad networks and page templates leave a macro that they did not fill.
const UNFILLED = /^(\$?\{.*\}|\[.*\]|#.*#)$/;

// `crypto.randomUUID` is missing on plain http, whose visits count as unsupported.
export const randomId = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join(
    "",
  );

/** Within the platform's limits, so that no odd parameter costs a subscriber. */
export function fit(text: string, bytes = 200) {
  const buffer = new Uint8Array(bytes);
  const { written } = new TextEncoder().encodeInto(text.replace(/\p{Cc}/gu, "").trim(), buffer);
  return new TextDecoder().decode(buffer.subarray(0, written));
}

const filled = (value?: string | null) => (value && !UNFILLED.test(value) ? value : "");

function fill(template: string, url: string) {
  const query = new URL(url).searchParams;
  const values: string[] = [];
  const text = template.replace(/\{(.+?)\}/g, (_, name: string) => {
    const value = filled(query.get(name));
    values.push(value);
    return value;
  });
  return values.length && !values.some(Boolean) ? "" : text;
}

const arrival = () => ({
  id: randomId(),
  url: location.href,
  referrer: document.referrer,
  done: [] as string[],
});

let visit = arrival();

function save() {
  try {
    sessionStorage.setItem(KEY, JSON.stringify(visit));
  } catch (error) {
    debug(error);
  }
}

/** An earlier page's visit goes on, unless this page's URL comes from another click on an ad. */
export function beginVisit({ subid_template, sdk_config }: Config) {
  const click = (url: string) => fill(subid_template + sdk_config.click_id_template, url);
  const isTagged = click(visit.url) && click(visit.url) !== click(location.origin);
  try {
    const earlier = JSON.parse(sessionStorage.getItem(KEY) ?? "null") as typeof visit | null;
    if (earlier && !(isTagged && click(earlier.url) !== click(visit.url))) visit = earlier;
  } catch (error) {
    debug(error);
  }
  save();
}

export const hasHappened = (what: string) => visit.done.includes(what);

/** True the first time in a visit. */
export function once(what: string) {
  if (hasHappened(what)) return false;
  visit.done.push(what);
  save();
  return true;
}

function origin({ subid_template, sdk_config }: Config) {
  const value = (name: string, template: string) => fit(filled(tag[name]) || fill(template, visit.url));
  return {
    source_id: tag.sourceId ?? "",
    publisher_key: tag.publicKey ?? "",
    channel: value("channel", ""),
    subid: value("subid", subid_template),
    tokens: Object.fromEntries(TOKENS.map((name) => [name, value(name, sdk_config[`${name}_template`])])),
    touch: navigator.maxTouchPoints > 1,
  };
}

export const attribution = (config: Config) => ({
  ...origin(config),
  traffic_click_id: fit(filled(tag.clickId) || fill(config.sdk_config.click_id_template, visit.url), 4096),
  page_url: fit(visit.url.replace(/#.*/, ""), 4096),
  referrer: fit(visit.referrer, 4096),
});

/** Never rejects. */
export async function note(config: Config, ...taken: Step[]) {
  const steps = taken.filter(once);
  if (!steps.length) return;
  debug("funnel", ...steps);
  const report = { ...origin(config), ...locale(), visit_id: visit.id, steps };
  await call(`${config.events_url}/funnel`, report).catch(debug);
}
