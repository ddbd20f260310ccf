/** Asking the visitor, and what follows each answer. */
import type { Config } from "../shared/config";
import { sleep } from "../shared/platform";
import { read, write } from "../shared/store";
import { drawCard, type Choice } from "./card";
import { debug, emit, fail } from "./log";
import { currentState, join, obstacle } from "./membership";
import { hasHappened, note, once } from "./visit";

const DAY = 86_400_000;

let card: HTMLElement | undefined;
let asking: Promise<void> | undefined;

function showCard(title: string, text: string, ...choices: Choice[]) {
  card?.remove();
  card = drawCard(title, text, choices);
  card.style.cssText =
    "position:fixed;z-index:2147483647;top:12px;left:12px;right:12px;max-width:380px;margin:auto";
  card.onkeydown = ({ key }) => key === "Escape" && choices[0]?.choose?.();
  (document.body ?? document.documentElement).append(card);
}

/** Once in a visit, so that a target which carries the snippet too makes no loop. */
function redirect(url: string | null) {
  if (url && once("redirect")) location.assign(url);
}

async function rememberRefusal() {
  card?.remove();
  await write("refusedAt", Date.now()).catch(debug);
}

async function refused(config: Config) {
  void note(config, "denied");
  await rememberRefusal();
  emit("denied");
  redirect(config.post_denied_redirect_url);
}

function prompted(config: Config) {
  if (!hasHappened("prompt_shown")) emit("prompt");
  void note(config, "prompt_shown");
}

function explainHomeScreen({ sdk_config: { title, home_screen_text } }: Config) {
  if (home_screen_text)
    showCard(title, home_screen_text, { label: "OK", choose: () => void rememberRefusal() });
}

/** Nothing is awaited before the browser's prompt, which needs the click to be fresh. Never rejects. */
export function ask(config: Config) {
  const run = async () => {
    card?.remove();
    const found = obstacle();
    if (found === "needs-home-screen") return explainHomeScreen(config);
    if (found)
      return redirect(found === "blocked" ? config.post_denied_redirect_url : config.post_error_redirect_url);
    if (!config.accepts_new_subscribers) return debug("the source takes no new subscribers");
    if (Notification.permission === "default") {
      prompted(config);
      if ((await Notification.requestPermission()) !== "granted") return refused(config);
    }
    if ((await currentState(config)) === "subscribed") return join(config);
    void note(config, "accepted");
    await join(config);
    emit("subscribed");
    redirect(config.post_subscribe_redirect_url);
  };
  return (asking ??= run()
    .catch((error: unknown) => {
      fail(error);
      redirect(config.post_error_redirect_url);
    })
    .finally(() => (asking = undefined)));
}

/** The prompt that the source's settings call for, unless the visitor has refused lately or left. */
export async function offer(config: Config) {
  const settings = config.sdk_config;
  if (settings.prompt === "button" || !config.accepts_new_subscribers) return;
  await sleep(settings.delay_seconds * 1000);
  const state = await currentState(config);
  const refusedLately = Date.now() < ((await read("refusedAt")) ?? 0) + settings.ask_again_days * DAY;
  // The browser would not ask one who left with its permission still granted.
  const hasLeft = (await read("member"))?.left && Notification.permission === "granted";
  if (asking || state === "subscribed" || refusedLately || hasLeft) return debug("not asking");
  if (state === "needs-home-screen") return explainHomeScreen(config);
  if (settings.prompt === "native") {
    // Only Chromium shows its prompt without a click.
    const needsClick = state === "unsubscribed" && Notification.permission === "default";
    if (!needsClick || "userAgentData" in navigator) return ask(config);
    return addEventListener("click", () => void ask(config), { once: true, capture: true });
  }
  if (state !== "unsubscribed") return;
  showCard(
    settings.title,
    settings.text,
    { label: settings.decline_label, choose: () => void refused(config) },
    { label: settings.accept_label, choose: () => void ask(config) },
  );
  prompted(config);
}
