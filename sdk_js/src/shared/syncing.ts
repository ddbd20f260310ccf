/** Keeping the browser's subscription, the source's VAPID key and the platform's record in step. */
import type { Config } from "./config";
import { call, Refusal, within } from "./platform";
import { read, write, type Member } from "./store";

const encode = (bytes: ArrayBuffer | null) =>
  btoa(String.fromCharCode(...new Uint8Array(bytes ?? new ArrayBuffer(0))))
    .replace(/\+/g, "-")
    .replace(/\//g, "_")
    .replace(/=/g, "");

const keyOf = (subscription: PushSubscription) => encode(subscription.options.applicationServerKey);

export const isInStep = (subscription: PushSubscription, member: Member, config: Config) =>
  keyOf(subscription) === config.vapid_public_key &&
  member.held?.auth === encode(subscription.getKey("auth"));

export const locale = () => ({
  timezone: Intl.DateTimeFormat().resolvedOptions().timeZone,
  language: navigator.language,
});

/** Call it in the `subscription` turn, with permission granted. It updates `member` and stores it. */
export async function sync({ pushManager }: ServiceWorkerRegistration, member: Member, config: Config) {
  let subscription = await pushManager.getSubscription();
  if (subscription && keyOf(subscription) !== config.vapid_public_key) {
    // The old subscription is given up only once the platform has answered, and has named its id.
    await tell(subscription, member, config).catch((error: unknown) => {
      if (!(error instanceof Refusal && error.status === 422)) throw error;
    });
    await subscription.unsubscribe();
    subscription = null;
  }
  const options = { userVisibleOnly: true, applicationServerKey: config.vapid_public_key };
  subscription ??= await within(20, pushManager.subscribe(options), "The push service");
  await tell(subscription, member, config);
}

async function tell(subscription: PushSubscription, member: Member, config: Config) {
  const auth = encode(subscription.getKey("auth"));
  const { subscription_id } = await call<{ subscription_id: string }>(config.subscribe_url, {
    ...member.details,
    ...locale(),
    endpoint: subscription.endpoint,
    auth,
    p256dh: encode(subscription.getKey("p256dh")),
    vapid_public_key: keyOf(subscription),
    previous: member.held,
    resync: !member.asked,
    attributes: await read("attributes"),
  });
  member.held = { subscription_id, auth };
  member.asked = false;
  await write("member", member);
  await write("attributes", undefined);
}
