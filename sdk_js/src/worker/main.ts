/** The service worker that a publisher's one-line file imports. It handles no `fetch`. */
import { fetchConfig } from "../shared/platform";
import { inTurn, read } from "../shared/store";
import { sync } from "../shared/syncing";
import { handlePush, type Links } from "./pushes";
import { report } from "./reports";

declare const self: ServiceWorkerGlobalScope;

const linksOf = ({ data }: Notification) => (data ?? {}) as Partial<Links>;

// Firefox follows our closing of a clicked notification with a close event.
let clicked: string | undefined;

const renew = () =>
  inTurn("subscription", async () => {
    const member = await read("member");
    if (!member || member.left) return;
    await sync(self.registration, member, await fetchConfig({ source_id: member.details.source_id }));
  });

self.addEventListener("install", () => void self.skipWaiting());

self.addEventListener("push", (event) => event.waitUntil(handlePush(event.data)));

self.addEventListener("pushsubscriptionchange", (event) => event.waitUntil(renew()));

self.addEventListener("notificationclick", (event) => {
  const { url, actions, close_url } = linksOf(event.notification);
  const target = actions?.find(({ action }) => action === event.action)?.url ?? url;
  if (!target) return;
  clicked = close_url;
  event.notification.close();
  event.waitUntil(self.clients.openWindow(target));
});

self.addEventListener("notificationclose", (event) => {
  const url = linksOf(event.notification).close_url;
  if (url && url !== clicked) event.waitUntil(report({ url }));
});

self.addEventListener("message", ({ data, ports }) => {
  if (data === "push-booster?") ports[0]?.postMessage(true);
});
