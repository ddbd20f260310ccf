"""The whole path in a real Firefox, with nothing stubbed in the browser."""

import asyncio
import time
from urllib.parse import parse_qsl, urlsplit

import pytest

from tests.collecting.firefox import running_firefox
from tests.scene import eventually, nonzero

DECRYPTED = 100
CLICK, CLOSE = "#alertBox", ".close-icon"
OWN_WORKER = """
self.addEventListener("activate", (event) => event.waitUntil(clients.claim()));
self.addEventListener("fetch", (event) => {
  if (event.request.url.endsWith("/whose")) event.respondWith(new Response("the site's"));
});
"""


@pytest.fixture
async def firefox(tmp_path, push_service, dead_end):
    async with running_firefox(tmp_path, push_service, dead_end.port) as browser:
        yield browser


async def opt_in(firefox, url):
    await firefox.open(url)
    await firefox.answer_card("Allow")
    await firefox.answer_browser_prompt(allow=True)
    await eventually(lambda: firefox.run("heard"), lambda heard: len(heard) == 2)
    assert await firefox.run("[heard, errors]") == [["prompt", "subscribed"], []]


async def the_subscriber(scene, accept=bool):
    """The source's one active subscriber."""
    page = await eventually(
        lambda: scene.get("/subscribers", source_id=scene.source["id"], status="active"),
        lambda page: len(page["items"]) == 1 and accept(page["items"][0]),
    )
    return page["items"][0]


async def test_a_visitor_subscribes_is_notified_clicks_through_and_shows_in_the_report(
    firefox, site, install
):
    scene = await install(subid_template="{utm_source}-{ad}", sdk_config={"token1_template": "{zone}"})
    landing = f"{site.url}/?utm_source=pop&ad=7&zone=Z%C3%BC%201&click_id=abc123&token2=%7Bunfilled%7D"
    await firefox.open(landing)
    assert await firefox.state() == "unsubscribed"
    # The visitor agrees only on a second page, whose URL says nothing of the ad.
    await firefox.open(f"{site.url}/story")
    await firefox.answer_card("Allow")
    await firefox.answer_browser_prompt(allow=True)

    expected = {
        **{
            "subid": "pop-7",
            "token1": "Zü 1",
            "token2": "",
            "traffic_click_id": "abc123",
            "page_url": landing,
        },
        **{"browser": "firefox", "device": "desktop", "country": "AT", "language": "de-DE"},
    }
    assert expected.items() <= (await the_subscriber(scene)).items()
    assert await firefox.run("[await PushBooster.state(), errors]") == ["subscribed", []]

    offer = f"{site.url}/plain/offer?click={{click_id}}&subid={{subid}}&zone={{token1}}"
    campaign = await scene.campaign({"title": "Größe 42 <b>", "body": "Half price", "target_url": offer})
    await scene.launch(campaign)
    assert await firefox.notification() == ("Größe 42 <b>", "Half price")
    assert scene.service.acks == [DECRYPTED]
    await firefox.press_notification(CLICK)
    [reached] = await eventually(lambda: [path for path in site.requests if path.startswith("/plain/offer")])
    query = dict(parse_qsl(urlsplit(reached).query))
    assert (len(query["click"]), query["subid"], query["zone"]) == (26, "pop-7", "Zü 1")

    await scene.launch(campaign)
    await firefox.notification()
    await firefox.press_notification(CLOSE)
    await scene.totals(impressions=2, clicks=1, closes=1)
    [row] = (await scene.report(group_by="subid,token1"))["rows"]
    assert nonzero(row) == {
        **{"subid": "pop-7", "token1": "Zü 1", "visits": 1, "prompt_shown": 1, "permission_accepted": 1},
        **{"subscribed": 1, "unique_subscribed": 1, "opt_in_rate": 1, "enqueued": 2, "sent": 2, "success": 2},
        **{"impressions": 2, "clicks": 1, "closes": 1, "ctr": 0.5},
    }


async def test_with_the_payload_api_dead_or_slow_the_fallback_shows_in_time_and_is_no_impression(
    firefox, site, install
):
    fallback = {
        "fallback_title": "Daily News",
        "fallback_body": "Read on",
        "fallback_url": f"{site.url}/plain/new",
    }
    scene = await install(relayed=True, service_worker_config=fallback)
    await opt_in(firefox, site.url)
    await the_subscriber(scene)
    campaign = await scene.campaign()

    await scene.relay.__aexit__()
    await scene.launch(campaign)
    assert await firefox.notification() == ("Daily News", "Read on")
    await firefox.press_notification(CLICK)
    await eventually(lambda: "/plain/new" in site.requests)

    await scene.relay.__aenter__()
    scene.relay.payload_fault = "slow"
    await scene.start(campaign)
    assert await firefox.notification() == ("Daily News", "Read on")
    # The worker did not wait for the answer, which the relay holds for 10 s.
    assert time.time() < scene.service.pushed_at[-1] + 10
    # The first fallback could not be reported when it was shown.
    totals = await scene.totals(fallbacks=2, success=2)
    assert (totals["impressions"], totals["clicks"]) == (0, 0)


async def test_a_subscriber_keeps_its_identity_through_a_key_rotation_and_a_change_of_subscription(
    firefox, site, install
):
    scene = await install()
    await opt_in(firefox, f"{site.url}/?subid=first")
    first, campaign = await the_subscriber(scene), await scene.campaign()
    key = await scene.post("/vapid-keys", name=f"Key of {scene.source['name']}")
    # Nor does a pause keep a subscriber from moving.
    await scene.patch(f"/sources/{scene.source['id']}", vapid_key_id=key["id"], status="paused")

    async def is_notified():
        await scene.launch(campaign)
        assert (await firefox.notification())[0] == "Sale"
        await firefox.press_notification(CLOSE)

    await is_notified()
    audience = f"/sources/{scene.source['id']}/audience"
    assert await scene.get(audience) == {"active_subscribers": 1, "on_earlier_keys": 1}

    await firefox.open(f"{site.url}/?subid=second")
    moved = await the_subscriber(scene, lambda row: row["vapid_key_id"] == key["id"])
    assert list(scene.service.keys.values()) == [key["public_key"]]
    assert await scene.get(audience) == {"active_subscribers": 1, "on_earlier_keys": 0}
    await is_notified()

    await firefox.open(f"{site.url}/plain/")
    await scene.service.forget_everybody()
    renewed = await the_subscriber(scene, lambda row: row["id"] != moved["id"])
    await is_notified()
    assert (renewed["subid"], renewed["subscribed_at"]) == ("first", first["subscribed_at"])
    totals = await scene.totals(impressions=3)
    assert [totals[name] for name in ("subscribed", "unsubscribed", "visits", "sent")] == [1, 0, 1, 3]


async def test_a_site_keeps_its_own_worker_and_subscribes_from_its_own_button(firefox, site, install):
    scene = await install(sdk_config={"prompt": "button"})
    site.scripts["/own.js"] = OWN_WORKER
    await firefox.open(f"{site.url}/plain/")
    await firefox.run("navigator.serviceWorker.register('/own.js').then(() => navigator.serviceWorker.ready)")
    await firefox.open(site.url)
    assert await firefox.state() == "unsubscribed"
    assert await firefox.run("PushBooster.setAttributes({plan: 'gold', visits: 3})")
    await firefox.click("document.querySelector('#join b')")
    await firefox.answer_browser_prompt(allow=True)
    subscriber = await the_subscriber(scene)
    assert subscriber["attributes"] == {"plan": "gold", "visits": "3"}

    own_key = (await scene.post("/vapid-keys", name=f"Own key of {scene.source['name']}"))["public_key"]
    options = {"applicationServerKey": own_key}
    await firefox.run(f"(await navigator.serviceWorker.ready).pushManager.subscribe({options})")
    await firefox.open(f"{site.url}/story")
    assert await firefox.state() == "subscribed"
    assert await firefox.run("(await fetch('/whose')).text()") == "the site's"
    assert await firefox.run("navigator.serviceWorker.controller.scriptURL") == f"{site.url}/own.js"

    trial = await scene.post(f"/sources/{scene.source['id']}/test-pushes", subscription_id=subscriber["id"])
    assert (await firefox.notification())[0] == "Test notification"
    await firefox.press_notification(CLICK)
    await eventually(
        lambda: scene.get(f"/sources/test-pushes/{trial['id']}"), lambda it: it["shown"] and it["clicked"]
    )

    assert await firefox.run("PushBooster.track('purchase')")
    assert await firefox.run("PushBooster.setAttributes({plan: null})")
    await the_subscriber(scene, lambda row: row["attributes"] == {"visits": "3"})
    assert await firefox.run("PushBooster.setPreferredHour(0)")
    await the_subscriber(scene, lambda row: row["attributes"].get("preferred_hour") == "0")
    assert await firefox.run("PushBooster.unsubscribe()") == "unsubscribed"
    await eventually(lambda: list(scene.service.keys.values()) == [own_key])
    assert await firefox.run("[heard, errors]") == [["unsubscribed"], []]
    totals = await scene.totals(custom_events=1, unsubscribed=1)
    assert (totals["sent"], totals["impressions"], totals["clicks"]) == (0, 0, 0)


async def test_the_native_prompt_waits_for_a_click_and_a_block_redirects(firefox, site, install):
    scene = await install(sdk_config={"prompt": "native"}, post_denied_redirect_url=f"{site.url}/plain/no")
    await firefox.open(site.url)
    assert await firefox.state() == "unsubscribed"
    await asyncio.sleep(0.3)
    assert await firefox.run("heard") == []
    await firefox.click("document.querySelector('#story')")
    await firefox.answer_browser_prompt(allow=False)
    await eventually(firefox.url, lambda url: url.endswith("/plain/no"))
    assert nonzero(await scene.totals(visits=1, prompt_shown=1, permission_denied=1)).keys() == {
        "visits",
        "prompt_shown",
        "permission_denied",
    }
