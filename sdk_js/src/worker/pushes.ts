/** From a trigger to a notification. Browsers cancel a subscription whose pushes show nothing. */
import { BASE, call, fetchConfig, within } from "../shared/platform";
import { keepConfig, read } from "../shared/store";
import { report } from "./reports";

declare const self: ServiceWorkerGlobalScope;

// Firefox looks for the notification 3 s after the push.
const PAYLOAD_SECONDS = 2;
const CONFIG_MILLISECONDS = 86_400_000;

interface Payload {
  title: string;
  body: string;
  icon: string | null;
  image: string | null;
  badge: string | null;
  vibrate: number[];
  actions: { action: string; title: string; url: string }[];
  url: string;
  impression_url: string;
  close_url?: string;
  source_id?: string;
  delivery_id?: string;
}

export type Links = Pick<Payload, "url" | "close_url"> & Partial<Pick<Payload, "actions">>;

function triggerOf(data: PushMessageData | null) {
  try {
    return (data?.json() as { trigger_id?: string }).trigger_id;
  } catch {
    return undefined;
  }
}

async function showPayload(trigger_id?: string) {
  if (!trigger_id) return;
  const payload = await call<Payload | undefined>(`${BASE}/v1/push/payload`, { trigger_id }, PAYLOAD_SECONDS);
  if (!payload) return;
  const { body, vibrate, actions, url, close_url } = payload;
  const options = {
    body,
    icon: payload.icon ?? undefined,
    image: payload.image ?? undefined,
    badge: payload.badge ?? undefined,
    vibrate: vibrate.length ? vibrate : undefined,
    actions: actions.map(({ action, title }) => ({ action, title })),
    // A push that arrives twice replaces its own notification.
    tag: payload.delivery_id,
    data: { url, close_url, actions } satisfies Links,
  };
  await self.registration.showNotification(payload.title, options);
  return payload;
}

export async function handlePush(data: PushMessageData | null) {
  const trigger_id = triggerOf(data);
  const reading = within(PAYLOAD_SECONDS, read("config"), "").catch(() => undefined);
  const payload = await showPayload(trigger_id).catch(() => undefined);
  const config = await reading;
  if (!payload) {
    const own = config?.service_worker_config;
    await self.registration.showNotification(own?.fallback_title || location.hostname, {
      body: own?.fallback_body,
      icon: own?.fallback_icon_url ?? undefined,
      tag: "push-booster-fallback",
      data: { url: own?.fallback_url ?? location.origin } satisfies Links,
    });
    if (trigger_id) await report({ url: `${BASE}/v1/events/fallback`, body: { trigger_id } });
    return;
  }
  await report({ url: payload.impression_url });
  // Most subscribers never open the site again, and an imported one has never run our script.
  const { source_id } = payload;
  if (source_id && Date.now() > (config?.at ?? 0) + CONFIG_MILLISECONDS) {
    await keepConfig(await fetchConfig({ source_id }));
  }
}
