/** Our service worker has a scope of its own, so it controls no page and replaces no worker of the site. */
import { within } from "../shared/platform";

const SCOPE = "push-booster-scope/";

const hasOurScope = ({ scope }: ServiceWorkerRegistration) => scope.endsWith(SCOPE);

export async function register(path: string) {
  const registration = await navigator.serviceWorker.register(path, { scope: path.replace(/[^/]*$/, SCOPE) });
  const worker = registration.installing ?? registration.waiting;
  if (!registration.active && worker) {
    const activation = new Promise((resolve) => {
      worker.onstatechange = () => registration.active && resolve(0);
    });
    await within(15, activation, `Starting ${path}`);
  }
  return registration;
}

/** The registration that holds our subscription. After a move from another platform, its scope is theirs. */
export async function findSubscribed() {
  const all = await navigator.serviceWorker.getRegistrations();
  // Ours first, which spares the site's own worker the question.
  for (const registration of new Set([...all.filter(hasOurScope), ...all])) {
    const subscription = await registration.pushManager.getSubscription();
    if (subscription && (hasOurScope(registration) || (await runsOurWorker(registration)))) {
      return { registration, subscription };
    }
  }
}

async function runsOurWorker(registration: ServiceWorkerRegistration) {
  // The browser may still hold the file from before the site replaced it.
  await within(5, registration.update(), "").catch(() => {});
  const { port1, port2 } = new MessageChannel();
  const answer = new Promise((resolve) => (port1.onmessage = resolve));
  const worker = registration.installing ?? registration.waiting ?? registration.active;
  worker?.postMessage("push-booster?", [port2]);
  return within(1, answer, "").then(Boolean, () => false);
}
