"""Rotation through whole launches and the payload API."""

import asyncio
from collections import Counter
from types import SimpleNamespace

from core.stores import clickhouse, topics
from core.stores.offsets import wait_until_written
from pushbooster.simulator.subscription import Answer
from tests.scene import eventually, push_counts

A, B, C = ({"title": title} for title in "ABC")


async def notes(browsers):
    return await asyncio.gather(*(it.resolve(it.subscription.pushes[-1]) for it in browsers))


async def titles(browsers):
    return [note and note["title"] for note in await notes(browsers)]


async def triggered(scene, campaign, browser):
    ids = {"subscription_id": browser.subscription_id, "campaign_id": campaign["id"]}
    answer = await scene.admin.post(f"{scene.stack.public_url}/v1/push/triggers", json=ids)
    assert answer.is_success, answer.text
    return await browser.resolve(SimpleNamespace(data=answer.json()))


async def decisions(stores, campaign, count):
    sql = "SELECT result, reason FROM payload_decisions WHERE campaign_id = {id:UUID}"
    rows = await eventually(
        lambda: clickhouse.select(stores, tuple[str, str], sql, {"id": campaign["id"]}),
        lambda found: len(found) >= count,
    )
    return Counter(rows)


async def test_everybody_sees_each_creative_once_in_a_cycle_and_its_own_caps_hold(scene, no_daily_cap):
    browsers = await scene.subscribers(12)
    campaign = await scene.campaign(A | {"weight": 50}, B, C | {"total_cap_per_subscription": 1})
    seen = []
    for _ in range(5):
        await scene.launch(campaign)
        seen.append(await titles(browsers))
    assert seen[0].count("A") >= 11
    for own in zip(*seen, strict=True):
        assert (sorted(own[:3]), sorted(own[3:])) == (["A", "B", "C"], ["A", "B"])


async def test_a_paused_creative_is_replaced_by_an_unseen_one_within_its_cap(scene, stores):
    browsers = await scene.subscribers(6)
    campaign = await scene.campaign(A, B | {"status": "paused"}, C | {"status": "paused", "total_cap": 4})
    _, b, c = (f"/creatives/{it['id']}" for it in campaign["creatives"])
    await scene.launch(campaign)
    await scene.patch(b, status="active")
    await scene.launch(campaign)
    await scene.patch(c, status="active")
    await scene.patch(b, status="paused")

    shown = await titles(browsers)
    assert Counter(shown) == {"C": 4, "A": 2}
    assert await titles(browsers) == shown
    assert await decisions(stores, campaign, 6) == {("selected", "replaced"): 6}


async def test_the_fixed_mode_falls_back_by_targeting_and_skips_whoever_fits_neither(scene):
    browsers = [await scene.subscriber(language=language) for language in ("de-DE", "fr-FR", "es-ES")]
    german, european = ({"targeting_overrides": {"languages": own}} for own in (["de"], ["de", "fr"]))
    campaign = await scene.campaign(A, B | european, C | german)
    _, fallback, fixed = (it["id"] for it in campaign["creatives"])
    rotation = {"fixed_creative_id": fixed, "fallback_creative_id": fallback}
    await scene.patch(f"/campaigns/{campaign['id']}", creative_selection_mode="fixed", rotation=rotation)
    launch = await scene.launch(campaign)

    assert push_counts(browsers) == [1, 1, 0]
    assert await titles(browsers[:2]) == ["C", "B"]
    assert await scene.reasons(launch) == {"no_eligible_creative": {"skipped": 1}}
    clone = await scene.post(f"/campaigns/{campaign['id']}/clone")
    copy = await scene.get(f"/creatives/{clone['rotation']['fixed_creative_id']}")
    assert (copy["title"], copy["campaign_id"]) == ("C", clone["id"])
    refused = await scene.admin.patch(f"/campaigns/{clone['id']}", json={"rotation": rotation})
    assert refused.json()["error"]["fields"][0]["field"] == "rotation.fixed_creative_id"


async def test_triggers_rotate_on_impressions_until_the_daily_caps_are_reached(scene, stores):
    browser = await scene.subscriber()
    await scene.stored(browser)
    once = {"daily_cap_per_subscription": 1}
    campaign = await scene.campaign(
        *(A | once | {"priority": 20}, B | once | {"priority": 10}),
        status="active",
        creative_selection_mode="profit_ranked_rotation",
        rotation={"exposure": "impression", "exploration_percent": 0},
    )
    assert (await triggered(scene, campaign, browser))["title"] == "A"
    for expected in "AB":
        note = await triggered(scene, campaign, browser)
        assert note["title"] == expected
        await browser.show(note)
    assert await triggered(scene, campaign, browser) is None
    assert await decisions(stores, campaign, 4) == {
        ("selected", "selected"): 3,
        ("suppressed", "no_eligible_creative"): 1,
    }


async def test_texts_are_filled_in_each_subscribers_language_and_a_retry_keeps_them(scene):
    ada = await scene.subscriber(language="de-AT", attributes={"name": "Ada {weekday}"})
    nobody = await scene.subscriber(language="fr-FR", timezone="UTC")
    ada.subscription.script(503)
    german = {"language": "de", "title": "Hallo {attr.name|du}", "body": "{country|hier}", "buttons": ["Los"]}
    own = {"title": "Hi {attr.name|there} {{x}}", "body": "In {city|your town}", "buttons": [{"title": "Go"}]}
    await scene.launch(await scene.campaign(own | {"variants": [german]}))

    texts = [(it["title"], it["body"], it["actions"][0]["title"]) for it in await notes([ada, nobody])]
    assert texts == [("Hallo Ada {weekday}", "Deutschland", "Los"), ("Hi there {x}", "In your town", "Go")]
    await scene.totals(retries=1)


async def test_the_suppressed_are_not_pushed_and_whoever_is_listed_later_is_shown_nothing(
    scene, new_scene, stores, listed
):
    by_id, by_range, later, other = await scene.subscribers(4)
    by_subid, elsewhere = await scene.subscriber(subid="zone 'x'"), await scene.subscriber(subid="zone-2")
    await listed("suppressions", "subscriber", by_id.subscription_id.upper())
    await listed("suppressions", "subid", "zone 'x'", source_id=scene.source["id"])
    await listed("suppressions", "subid", "zone-2", source_id=(await new_scene()).source["id"])
    await listed("suppressions", "ip_range", f"{by_range.address}/64")
    campaign = await scene.campaign()
    await scene.stored(elsewhere)
    preview = await scene.get(f"/campaigns/{campaign['id']}/preview")
    assert [(it["reason"], it["subscribers"]) for it in preview["left_out"]] == [("suppressed", 3)]
    await scene.launch(campaign)
    assert push_counts([by_id, by_range, by_subid, later, other, elsewhere]) == [0, 0, 0, 1, 1, 1]

    await listed("suppressions", "subscriber", later.subscription_id)
    other.address = by_range.address
    assert await titles([later, other, elsewhere]) == [None, None, "Sale"]
    assert await decisions(stores, campaign, 3) == {
        ("suppressed", "suppressed"): 2,
        ("selected", "selected"): 1,
    }


async def test_a_waiting_retry_is_not_sent_to_somebody_who_has_been_suppressed(scene, listed):
    browser = await scene.subscriber()
    browser.subscription.script(Answer(503, {"Retry-After": "4"}), *[503] * 20)
    launch = await scene.start(await scene.campaign())
    await scene.until(launch, "retrying")
    await listed("suppressions", "subscriber", browser.subscription_id)
    await scene.finished(launch)
    assert (await scene.reasons(launch))["suppressed"] == {"fail": 1}


async def test_a_bots_click_leads_on_but_does_not_count_or_hide_the_persons_own(scene, stores):
    browsers = await scene.subscribers(3)
    await scene.launch()
    agent = "Mozilla/5.0 (compatible; bingbot/2.0; +http://www.bing.com/bingbot.htm)"
    visits = [("GET", {"User-Agent": agent}), ("HEAD", {}), ("GET", {"Sec-Purpose": "prefetch"})]
    shown = await notes(browsers)
    for note, (method, headers) in zip(shown, visits, strict=True):
        answer = await scene.http.request(method, note["url"], headers=headers, allow_redirects=False)
        assert answer.headers["Location"].startswith("https://offer.example/")
    await wait_until_written(stores, topics.TRACKING)
    await browsers[0].click(shown[0])

    await scene.totals(clicks=1, bot_clicks=3)
