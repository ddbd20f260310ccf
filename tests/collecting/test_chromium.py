"""The script and the worker in Chromium. Subscribing needs Google's service, so that call is stubbed."""

import json
from dataclasses import dataclass
from typing import Any

import pytest
from playwright.async_api import expect

from tests.scene import eventually, nonzero
from tests.web.console import chromium

IPHONE = (
    "Mozilla/5.0 (iPhone; CPU iPhone OS 18_6 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) "
    "Version/18.6 Mobile/15E148 Safari/604.1"
)
STUBBED_PUSH_MANAGER = """
const bytes = (text) => Uint8Array.fromBase64(text, {alphabet: "base64url"}).buffer;
const scopes = new WeakMap();
const {get} = Object.getOwnPropertyDescriptor(ServiceWorkerRegistration.prototype, "pushManager");
Object.defineProperty(ServiceWorkerRegistration.prototype, "pushManager", {
  get() { scopes.set(get.call(this), this.scope); return get.call(this); },
});
PushManager.prototype.getSubscription = async function () {
  const scope = scopes.get(this), held = JSON.parse(localStorage.getItem(scope));
  return held && {
    endpoint: held.endpoint,
    options: {applicationServerKey: bytes(held.key)},
    getKey: (name) => bytes(held[name]),
    unsubscribe: async () => localStorage.removeItem(scope),
  };
};
PushManager.prototype.subscribe = async function ({applicationServerKey}) {
  localStorage.setItem(scopes.get(this), JSON.stringify(await newSubscription(applicationServerKey)));
  return this.getSubscription();
};
"""
SHOWN = """async () => {
  const registrations = await navigator.serviceWorker.getRegistrations();
  const lists = await Promise.all(registrations.map((it) => it.getNotifications()));
  return lists.flat().map(({title, body, icon, image, badge, vibrate, actions, data}) =>
    ({title, body, icon, image, badge, vibrate, buttons: actions.map((it) => it.title), url: data.url}));
}"""
# Only a real click may open a window, so the worker's call is recorded instead.
PRESS = """async (action) => {
  const [notification] = await registration.getNotifications();
  let opened;
  clients.openWindow = async (url) => { opened = url; };
  const event = new NotificationEvent("notificationclick", {notification, action});
  dispatchEvent(Object.assign(event, {waitUntil() {}}));
  return opened;
}"""


@dataclass
class Tab:
    page: Any
    subscriptions: list

    @property
    def card(self):
        return self.page.get_by_role("dialog")

    async def open(self, url):
        await self.page.goto(url)
        await self.page.wait_for_function("window.PushBooster")
        return await self.page.evaluate("PushBooster.state()")

    async def heard(self, count):
        await self.page.wait_for_function(f"heard.length >= {count}")
        assert await self.page.evaluate("errors") == []
        return await self.page.evaluate("heard")

    async def deliver(self, origin, data):
        """Hands a push to the site's one worker, and returns the notification that follows."""
        await self.page.evaluate("""async () => {
            for (const it of await navigator.serviceWorker.getRegistrations())
                for (const shown of await it.getNotifications()) shown.close();
        }""")
        await eventually(lambda: self.page.evaluate(SHOWN), lambda shown: not shown)
        session, found = await self.page.context.new_cdp_session(self.page), []
        session.on(
            "ServiceWorker.workerRegistrationUpdated", lambda news: found.extend(news["registrations"])
        )
        await session.send("ServiceWorker.enable")
        id = (await eventually(lambda: found))[0]["registrationId"]
        await session.send(
            "ServiceWorker.deliverPushMessage", {"origin": origin, "registrationId": id, "data": data}
        )
        [shown] = await eventually(lambda: self.page.evaluate(SHOWN))
        return shown


@pytest.fixture
async def new_tab(push_service):
    async with chromium("chromium") as browser:

        async def start(**options):
            context, made = await browser.new_context(**{"permissions": ["notifications"], **options}), []

            def subscribe(key):
                made.append(it := push_service.subscribe(key))
                return {"endpoint": it.endpoint, "auth": it.auth, "p256dh": it.p256dh, "key": key}

            await context.expose_function("newSubscription", subscribe)
            await context.add_init_script(STUBBED_PUSH_MANAGER)
            return Tab(await context.new_page(), made)

        yield start


async def subscribers_of(scene, count=1, **filters):
    page = await eventually(
        lambda: scene.get("/subscribers", source_id=scene.source["id"], **filters),
        lambda page: len(page["items"]) == count,
    )
    return page["items"]


async def test_the_worker_shows_every_part_of_a_creative_and_the_fallback_when_there_is_none(
    new_tab, site, install
):
    scene = await install(relayed=True, sdk_config={"prompt": "native"})
    tab = await new_tab()
    await tab.open(site.url)
    assert await tab.heard(1) == ["subscribed"]
    assert (await subscribers_of(scene))[0]["browser"] == "chrome"
    pictures = {name: f"{site.url}/{name}.png" for name in ("icon", "image", "badge")}
    campaign = await scene.campaign(
        {
            **{f"{name}_url": url for name, url in pictures.items()},
            "body": "Half price",
            "vibration": [200, 100, 200],
            "buttons": [{"title": "Buy"}, {"title": "More", "url": "https://offer.example/more"}],
        }
    )

    async def next_push():
        await scene.launch(campaign)
        return json.dumps(tab.subscriptions[0].pushes[-1].data)

    shown = await tab.deliver(site.url, await next_push())
    shown.pop("url")
    assert shown == {
        **{"title": "Sale", "body": "Half price", "vibrate": [200, 100, 200], "buttons": ["Buy", "More"]},
        **pictures,
    }
    [worker] = tab.page.context.service_workers
    answer = await scene.http.get(await worker.evaluate(PRESS, "1"), allow_redirects=False)
    assert answer.headers["Location"] == "https://offer.example/more"

    fallback = ("127.0.0.1", "See what is new.", site.url)
    for scene.relay.payload_fault in (204, 404):
        shown = await tab.deliver(site.url, await next_push())
        assert (shown["title"], shown["body"], shown["url"]) == fallback
    for data in ("", "not JSON", "null", '{"title": "Sent by somebody else"}'):
        assert (await tab.deliver(site.url, data))["title"] == "127.0.0.1"
    await scene.totals(impressions=1, clicks=1, fallbacks=2)


async def test_a_declined_prompt_stays_away_until_its_days_have_passed(new_tab, site, install):
    scene = await install(
        sdk_config={"title": "<img src=x> News?", "decline_label": "Later", "ask_again_days": 2}
    )
    tab = await new_tab()
    await tab.open(f"{site.url}/?subid=a")
    await expect(tab.card).to_contain_text("<img src=x> News?")
    await tab.card.get_by_role("button", name="Later").click()
    assert await tab.heard(2) == ["prompt", "denied"]

    for days, cards in ((1.9, 0), (2.1, 1)):
        await tab.page.add_init_script(f"Date.now = () => new Date().getTime() + {days} * 864e5")
        assert await tab.open(f"{site.url}/?subid=b") == "unsubscribed"
        await tab.page.wait_for_timeout(300)
        await expect(tab.card).to_have_count(cards)
    await scene.totals(visits=2, prompt_shown=2, permission_denied=1)
    assert [nonzero(row) for row in (await scene.report(group_by="subid", sort="subid"))["rows"]] == [
        {"subid": "a", "visits": 1, "prompt_shown": 1, "permission_denied": 1},
        {"subid": "b", "visits": 1, "prompt_shown": 1},
    ]
    assert tab.subscriptions == []


async def test_redirects_follow_an_error_and_a_subscription_that_the_next_page_finishes(
    new_tab, site, install
):
    urls = {f"post_{name}_redirect_url": f"{site.url}/plain/{name}" for name in ("subscribe", "error")}
    scene = await install(**urls)
    worker_file = site.scripts.pop("/push-booster-worker.js")
    unlucky, lucky = await new_tab(), await new_tab()
    await unlucky.open(f"{site.url}/?subid={'ü' * 300}%00")
    await unlucky.card.get_by_role("button", name="Allow").click()
    await unlucky.page.wait_for_url("**/plain/error")

    site.scripts["/push-booster-worker.js"] = worker_file
    assert await unlucky.open(site.url) == "subscribed"
    site.snippet = site.snippet.replace("<script", '<script data-subid="{SUBID}" data-channel="sport"') * 2
    await lucky.open(f"{site.url}/?subid=from-url")
    await lucky.card.get_by_role("button", name="Allow").click()
    await lucky.page.wait_for_url("**/plain/subscribe")
    found = {(it["subid"], it["channel"]) for it in await subscribers_of(scene, 2)}
    assert found == {("ü" * 100, ""), ("from-url", "sport")}


async def test_an_iphone_is_told_of_the_home_screen_and_counted_as_unsupported(new_tab, site, install):
    scene = await install()
    tab = await new_tab(user_agent=IPHONE)
    await tab.page.add_init_script(
        "delete window.PushManager; Object.defineProperty(navigator, 'maxTouchPoints', {value: 5})"
    )
    assert await tab.open(site.url) == "needs-home-screen"
    await expect(tab.card).to_contain_text("Add to Home Screen")
    assert nonzero(await scene.totals(visits=1)) == {"visits": 1, "unsupported": 1}


async def test_nothing_is_thrown_into_a_page_whatever_goes_wrong(new_tab, site, install):
    every_call = """Promise.all([PushBooster.subscribe(), PushBooster.unsubscribe(), PushBooster.track(),
        PushBooster.setAttributes(null), pushBoosterReady.push(() => { throw new Error("its own") })])"""
    tab = await new_tab()
    for fields, cause in (
        ({"domain_allowlist": ["news.example"]}, "foreign_origin"),
        ({"status": "paused"}, ""),
    ):
        await install(**fields)
        assert await tab.open(site.url) == "unavailable"
        assert await tab.page.evaluate(every_call) == ["unavailable", "unavailable", False, False, None]
        assert cause in (await tab.heard(1))[0]
        await expect(tab.card).to_have_count(0)
    hours = "Promise.all([24, -1, 7.5, undefined, 23, null].map(PushBooster.setPreferredHour))"
    assert await tab.page.evaluate(hours) == [False] * 4 + [True] * 2
    await install()
    await tab.page.add_init_script("""for (const name of ["indexedDB", "sessionStorage"])
        Object.defineProperty(window, name, {get() { throw new Error("Storage is blocked") }})""")
    await tab.open(site.url)
    await tab.page.evaluate(every_call)
    assert set(await tab.heard(1)) == {"error: Storage is blocked"}
    assert tab.subscriptions == []


async def test_a_subscription_from_another_platform_is_adopted_and_never_doubled(new_tab, site, install):
    scene = await install(sdk_config={"prompt": "native"}, domain_allowlist=["127.0.0.1", "news.example"])
    tab = await new_tab()
    site.scripts["/old/worker.js"] = "// The other platform's."
    await tab.page.goto(f"{site.url}/plain/")
    await tab.page.evaluate(
        """async (applicationServerKey) => {
            const registration = await navigator.serviceWorker.register("/old/worker.js");
            await registration.pushManager.subscribe({applicationServerKey});
        }""",
        await scene.vapid_public_key(),
    )
    known = scene.browser()
    [known.subscription] = tab.subscriptions
    await known.subscribe(scene.service, subid="imported")

    site.scripts["/old/worker.js"] = site.scripts["/push-booster-worker.js"]
    assert await tab.open(f"{site.url}/?subid=later") == "subscribed"
    stored = await scene.stored(known, lambda row: row["device"] == "desktop")
    assert (stored["subid"], len(tab.subscriptions)) == ("imported", 1)

    await tab.page.context.clear_permissions()
    await tab.open(site.url)
    await scene.stored(known, lambda row: row["status"] == "unsubscribed")
