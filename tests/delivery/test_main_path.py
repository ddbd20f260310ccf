"""From subscribe to click, on the running stack."""

import re
from collections import Counter
from datetime import UTC, datetime
from urllib.parse import parse_qs, urlsplit
from uuid import uuid4

import httpx
import pytest

from pushbooster.simulator.browser import UnexpectedAnswer
from tests.scene import eventually, nonzero, push_counts

FIREFOX = "Mozilla/5.0 (Windows NT 10.0; Win64; x64; rv:140.0) Gecko/20100101 Firefox/140.0"


@pytest.fixture
async def public(stack):
    async with httpx.AsyncClient(base_url=stack.public_url) as client:
        yield client


async def test_a_campaign_goes_from_subscribe_to_click_and_into_the_report(scene, new_scene):
    browsers = await scene.subscribers(1200)
    decoy = await (await new_scene()).subscriber()
    campaign = await scene.campaign(
        {"title": "A", "weight": 3}, {"title": "B"}, ttl_seconds=600, urgency="high"
    )

    launch = await scene.launch(campaign)

    assert (launch["status"], launch["audience_total"]) == ("completed", 1200)
    assert push_counts([*browsers, decoy]) == [1] * 1200 + [0]
    assert scene.service.violations == []
    push = browsers[0].subscription.pushes[0]
    assert (list(push.data), push.headers["TTL"], push.headers["Urgency"]) == (["trigger_id"], "600", "high")

    notifications = [await browser.resolve(browser.subscription.pushes[0]) for browser in browsers[:40]]
    for browser, notification in zip(browsers, notifications, strict=False):
        await browser.show(notification)
    for index in range(10):
        await browsers[index].click(notifications[index])
        await browsers[index + 10].close(notifications[index + 10])
    assert nonzero(await scene.totals(impressions=40, clicks=10, closes=10)) == {
        **dict.fromkeys(("subscribed", "unique_subscribed", "enqueued", "sent", "success"), 1200),
        **{"impressions": 40, "clicks": 10, "closes": 10, "ctr": 0.25},
    }
    rows = (await scene.report(group_by="campaign,creative", campaign_id=campaign["id"]))["rows"]
    assert [(row["campaign_name"], row["creative_name"]) for row in rows] == [
        (campaign["name"], n) for n in "AB"
    ]
    assert 895 <= rows[0]["sent"] <= 905
    assert {row["creative_name"]: row["impressions"] for row in rows} == Counter(
        n["title"] for n in notifications
    )
    [day] = (await scene.report(group_by="day,source", timezone="UTC"))["rows"][-1:]
    assert (day["day"], day["source_name"]) == (datetime.now(UTC).date().isoformat(), scene.source["name"])


async def test_a_click_leads_to_the_stored_target_with_every_macro_encoded(scene):
    browser = await scene.subscriber(
        user_agent=FIREFOX,
        timezone="Asia/Calcutta",
        language="hi-in",
        channel="news & views",
        subid="a/b?c={country}#ü",
        tokens={"token2": "zone 7"},
    )
    names = "click_id campaign_id creative_id source_id channel subid country language"
    names += " device os browser days token2"
    target = "https://offer.example/go?" + "&".join(f"{name}={{{name}}}" for name in names.split())
    buttons = [{"title": "Same"}, {"title": "Other", "url": "https://other.example/{subid}"}]
    campaign = await scene.campaign({"target_url": target, "buttons": buttons})
    await scene.launch(campaign)
    notification = await browser.resolve(browser.subscription.pushes[0])

    offer = await browser.click({"url": notification["url"] + "&url=https://evil.example"})

    values = {name: value for name, [value] in parse_qs(urlsplit(offer).query).items()}
    assert re.fullmatch("[a-z2-7]{26}", values.pop("click_id"))
    assert values == {
        "campaign_id": campaign["id"],
        "creative_id": campaign["creatives"][0]["id"],
        "source_id": scene.source["id"],
        "channel": "news & views",
        "subid": "a/b?c={country}#ü",
        "country": "IN",
        "language": "hi-IN",
        "device": "desktop",
        "os": "windows",
        "browser": "firefox",
        "days": "0",
        "token2": "zone 7",
    }
    assert await browser.click(notification, 0) == offer
    assert await browser.click(notification, 1) == "https://other.example/a%2Fb%3Fc%3D%7Bcountry%7D%23%C3%BC"


async def test_repeated_reports_count_once_with_or_without_the_links_token(scene, public, stores):
    first, second = await scene.subscribers(2)
    launch = await scene.launch()
    notification = await first.resolve(first.subscription.pushes[0])
    assert await first.resolve(first.subscription.pushes[0]) == notification
    offer = await first.click(notification)

    async def report_bare():
        for kind in ("impression", "close"):
            assert (await public.get(f"/v1/events/{kind}/{notification['delivery_id']}")).status_code == 204
        assert (await public.get(f"/v1/events/click/{notification['delivery_id']}")).headers[
            "location"
        ] == offer

    await report_bare()
    await scene.totals(impressions=1)
    await stores.redis.delete(f"decisions:{launch['number']}:0")
    await report_bare()
    await first.show(notification)
    # Reported last, so that once it shows, the repeats have been through too.
    await second.show(await second.resolve(second.subscription.pushes[0]))
    await scene.totals(impressions=2, clicks=1, closes=1)


async def test_made_up_ids_and_foreign_sites_are_refused(scene, public):
    browser = await scene.subscriber()
    await scene.launch()
    trigger = browser.subscription.pushes[0].data["trigger_id"]
    notification = await browser.resolve(browser.subscription.pushes[0])
    link_token = notification["url"].partition("?c=")[2]

    for forged in (trigger[:-6] + "AAAAAA", link_token, browser.subscription_id, "", "é"):
        answer = await public.post("/v1/push/payload", json={"trigger_id": forged})
        assert (answer.status_code, answer.json()["error"]["code"]) == (404, "unknown_trigger")
    assert (await public.post("/v1/push/payload", content=b"{")).status_code == 422
    assert (await public.get(f"/v1/events/click/{uuid4()}?c={link_token}")).status_code == 404
    foreign = await public.get(notification["impression_url"], headers={"Origin": "https://evil.example"})
    assert (foreign.status_code, foreign.json()["error"]["code"]) == (403, "foreign_origin")


async def test_the_payload_takes_the_next_creative_and_then_keeps_to_its_answer(scene):
    early, late, last = await scene.subscribers(3)
    campaign = await scene.campaign({"title": "Old"}, {"title": "New", "status": "paused"})
    old, new = campaign["creatives"]
    await scene.launch(campaign)

    async def title(browser):
        notification = await browser.resolve(browser.subscription.pushes[0])
        return notification and notification["title"]

    assert await title(early) == "Old"
    await scene.patch(f"/creatives/{new['id']}", status="active")
    await scene.patch(f"/creatives/{old['id']}", status="paused")
    assert [await title(early), await title(late)] == ["Old", "New"]
    await scene.patch(f"/campaigns/{campaign['id']}", status="paused")
    assert [await title(late), await title(last)] == ["New", None]


async def test_a_trigger_made_by_hand_needs_a_token_resolves_and_expires(scene, public, admin):
    browser = await scene.subscriber()
    await scene.stored(browser)
    campaign = await scene.campaign({"title": "By hand"}, status="active")
    elsewhere = await scene.campaign(status="active", filters={"countries": ["FR"]})
    body, token = (
        {"subscription_id": browser.subscription_id},
        {"Authorization": admin.headers["Authorization"]},
    )

    assert (await public.post("/v1/push/triggers", json=body)).status_code == 401
    outside = await public.post(
        "/v1/push/triggers", json=body | {"campaign_id": elsewhere["id"]}, headers=token
    )
    assert outside.json()["error"]["code"] == "no_campaign"
    made = (await public.post("/v1/push/triggers", json=body | {"ttl_seconds": 1}, headers=token)).json()
    assert (made["campaign_id"], made["source_id"]) == (campaign["id"], scene.source["id"])

    def resolve():
        return public.post("/v1/push/payload", json={"trigger_id": made["trigger_id"]})

    payload = (await resolve()).json()
    assert (payload["title"], payload["delivery_id"]) == ("By hand", made["delivery_id"])
    await eventually(resolve, lambda answer: answer.status_code == 404, 5)


async def test_the_unsubscribe_link_ends_the_pushes(scene, public):
    leaver, stayer = await scene.subscribers(2)
    await scene.launch()
    notification = await leaver.resolve(leaver.subscription.pushes[0])
    assert (await public.get(f"/v1/events/unsubscribe/{notification['delivery_id']}")).status_code == 200

    await scene.launch()

    assert push_counts([leaver, stayer]) == [1, 2]
    timeline = (await scene.stored(leaver))["timeline"]
    assert sorted(entry["kind"] for entry in timeline) == ["subscribed", "success", "unsubscribed"]


async def test_every_service_tells_its_health_and_metrics(stack):
    async with httpx.AsyncClient() as client:
        for name, url in stack.status()["service_urls"].items():
            assert (await client.get(f"{url}/healthz")).status_code == 200, name
            assert (await client.get(f"{url}/readyz")).json()["ready"], name
            assert "pushbooster_http_request_seconds_count" in (await client.get(f"{url}/metrics")).text, name


async def test_a_paused_publisher_collects_nobody_and_an_archived_one_is_not_pushed(scene):
    browser = await scene.subscriber()
    await scene.patch(f"/publishers/{scene.publisher['id']}", status="paused")
    with pytest.raises(UnexpectedAnswer, match="source_paused"):
        await scene.subscriber()
    await scene.launch()
    await scene.patch(f"/publishers/{scene.publisher['id']}", status="archived")
    await scene.launch()
    assert push_counts([browser]) == [1]
