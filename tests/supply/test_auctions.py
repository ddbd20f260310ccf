import asyncio
import json
import time
from datetime import UTC, datetime

import pytest

from core.delivery.identity import identity_of
from core.dsp.health import FAILURES_IN_A_ROW
from core.dsp.sales import auction_key, dsp_records, with_sale
from core.stores import clickhouse, topics
from core.stores.offsets import wait_until_written
from core.stores.publishing import publish
from tests.scene import catalog_refresh, eventually
from tests.supply.partners import (
    answering,
    bidding,
    dsp_campaign,
    hanging,
    in_time,
    listing,
    native_bid,
    trigger,
)


async def figures_of(scene, campaign, accept):
    async def read():
        return {it["dsp_id"]: it for it in await scene.get("/dsp-figures", campaign_id=campaign["id"])}

    return await eventually(read, accept)


@pytest.fixture
async def browser(scene):
    subscriber = await scene.subscriber(subid="zone-7")
    await scene.stored(subscriber)
    return subscriber


async def test_a_win_is_shown_paid_and_called_back_once_however_often_it_is_repeated(
    scene, stores, partner, new_dsp, browser
):
    dsp = await new_dsp("/rtb", bidding(native_bid(2.5, base=partner.url, wrapped=True), delay=0.05))
    campaign = await dsp_campaign(scene, dsp)
    await scene.launch(campaign)
    [push] = browser.subscription.pushes
    shown, *again = await asyncio.gather(*(browser.resolve(push) for _ in range(4)))
    assert again == [shown] * 3 and len(partner.calls("/rtb")) == 1
    if shown["title"] == "Our own":
        shown, push = await in_time(scene, campaign, browser)
    assert (shown["title"], shown["body"], shown["creative_id"]) == ("Native ad", "Its body", dsp["id"])
    assert (shown["icon"], shown["image"]) == ("https://cdn.example/icon.png", "https://cdn.example/big.png")
    request = json.loads(partner.calls("/rtb")[0].body)
    assert (
        request["device"] | {"geo": {"country": "DEU"}, "ipv6": browser.address, "ua": browser.user_agent}
        == request["device"]
    )
    assert (request["imp"][0]["tagid"], request["site"]["domain"], request["tmax"]) == (
        "zone-7",
        "news.example",
        300,
    )
    assert browser.subscription_id not in str(request) and shown["delivery_id"] not in str(request)

    for _ in range(2):
        await browser.show(shown)
        assert await browser.click(shown) == "https://ads.example/go?p=2.50"
        await wait_until_written(stores, topics.DSP_EVENTS)
    # Redis forgets the offer after two minutes, and the broker may deliver a record again.
    delivery = identity_of(stores.settings.identity_key).open_trigger(push.data["trigger_id"])
    await stores.redis.delete(auction_key(delivery))
    asked = len(partner.calls("/rtb"))
    assert await browser.resolve(push) == shown and len(partner.calls("/rtb")) == asked
    assert await browser.click({"url": shown["url"].partition("?")[0]}) == "https://ads.example/go?p=2.50"
    await publish(stores, dsp_records(await with_sale(stores, delivery), "impression", datetime.now(UTC)))
    await wait_until_written(stores, topics.DSP_EVENTS)
    assert sorted(it.target for it in partner.calls("/t/")) == [
        "/t/bill",
        "/t/click",
        "/t/shown",
        "/t/win?price=2.50",
    ]

    await scene.totals(impressions=1, clicks=1, revenue="0.0025", dsp_revenue="0.0025")
    [row] = [it for it in (await scene.report(group_by="creative"))["rows"] if it["clicks"]]
    assert row["creative_name"] == f"DSP: {dsp['name']}"
    own = (await figures_of(scene, campaign, lambda seen: seen and seen[dsp["id"]]["wins"]))[dsp["id"]]
    assert (own["wins"], own["revenue"], own["ecpm"], own["median_ms"] > 50) == (1, "0.0025", "2.50", True)

    (await scene.admin.delete(f"/subscribers/{browser.subscription_id}")).raise_for_status()
    sql = "SELECT countIf(subscriber_id = {id:UUID} OR offer != ''), count() FROM dsp_events"
    sql += " WHERE creative_id = {dsp:UUID}"
    parameters = {"id": browser.subscription_id, "dsp": dsp["id"]}
    await eventually(
        lambda: clickhouse.select(stores, tuple[int, int], sql, parameters), lambda rows: rows == [(0, 3)], 60
    )


async def test_the_best_expected_value_wins_among_dsps_that_hang_cheat_and_send_rubbish(
    scene, stores, partner, new_dsp, browser
):
    today = str(datetime.now(UTC).date())
    rate = await scene.post("/exchange-rates", currency="XTS", day=today, rate="2")
    await scene.post(
        "/payout-rates",
        publisher_id=scene.publisher["id"],
        model="revenue_share",
        amount="50",
        effective_from=today,
    )
    dsps = {
        # 0.20 XTS a click at 1% is 4.00 a thousand.
        "won": await new_dsp(
            "/cpc?ip={ip}&ua={user_agent}&age={days}",
            listing("0.20"),
            protocol="feed",
            currency="XTS",
            assumed_ctr=0.01,
        ),
        "lost": await new_dsp("/cpm", bidding(native_bid(3.9, base=partner.url))),
        "below_floor": await new_dsp("/low", bidding(native_bid(5, base=partner.url)), floor="6"),
        "blocked": await new_dsp(
            "/banned", bidding(native_bid(50, base=partner.url, adomain=["www.shady.example"]))
        ),
        "invalid": await new_dsp("/absurd", listing("1e9"), protocol="feed"),
        "no_bid": await new_dsp("/none", answering(status=204)),
        "timeout": await new_dsp("/slow", hanging),
        "error": await new_dsp("/rubbish", answering("<result><listing"), protocol="feed"),
        "not asked": await new_dsp("/elsewhere", listing("9"), protocol="feed", countries=["BR"]),
    }
    campaign = await dsp_campaign(scene, *dsps.values(), dsp_floor_cpm="1")
    await scene.post("/compliance-rules", kind="domain", value="shady.example", campaign_id=campaign["id"])
    await catalog_refresh()
    del dsps["not asked"]

    async def auction():
        """Held again only if a busy machine made one of them late."""
        shown, _ = await in_time(scene, campaign, browser)
        figures = await figures_of(scene, campaign, lambda seen: len(seen) == len(dsps))
        seen = {(id, it["outcome"]) for id, own in figures.items() for it in own["outcomes"]}
        return shown, {outcome for outcome, dsp in dsps.items() if (dsp["id"], outcome) not in seen}

    shown, _ = await eventually(auction, lambda got: got[0]["title"] == "Listed ad" and not got[1], 90)
    assert shown["body"] == "Cheap & good"
    assert partner.calls("/cpc")[0].query == {"ip": browser.address, "ua": browser.user_agent, "age": "0"}
    assert json.loads(partner.calls("/cpm")[0].body)["imp"][0]["bidfloor"] == 1

    await browser.show(shown)
    await scene.browser(user_agent="Googlebot/2.1").click(shown)
    await wait_until_written(stores, topics.DSP_EVENTS)
    await scene.totals(impressions=1, bot_clicks=1, revenue="0.00")
    assert await browser.click(shown) == "https://feed.example/go?a=1&b=%7Bx%7D"
    await scene.totals(revenue="0.40", publisher_earnings="0.20")
    await scene.patch(f"/exchange-rates/{rate['id']}", rate="3")
    await scene.totals(revenue="0.60", publisher_earnings="0.30")
    assert partner.calls("/t/shown") == partner.calls("/t/click") == partner.calls("/elsewhere") == []
    await scene.admin.delete(f"/exchange-rates/{rate['id']}")


async def test_with_no_bid_the_own_creative_stands_and_a_failing_dsp_is_left_alone(
    scene, partner, new_dsp, browser
):
    dsp = await new_dsp("/rtb", answering(status=500))
    campaign = await dsp_campaign(scene, dsp)
    pushes = [await trigger(scene, campaign, browser) for _ in range(FAILURES_IN_A_ROW + 3)]
    assert {(await browser.resolve(push))["title"] for push in pushes} == {"Our own"}
    own = (
        await figures_of(
            scene,
            campaign,
            lambda seen: sum(it["count"] for f in seen.values() for it in f["outcomes"]) == len(pushes),
        )
    )[dsp["id"]]
    assert (own["requests"], own["failures"], own["is_resting"]) == (
        FAILURES_IN_A_ROW,
        FAILURES_IN_A_ROW,
        True,
    )

    partner.routes["/rtb"] = bidding(native_bid(1, base=partner.url))
    await scene.patch(f"/dsp-configs/{dsp['id']}", floor="0.5")
    assert (await in_time(scene, campaign, browser))[0]["title"] == "Native ad"
    assert (await browser.resolve(pushes[0]))["title"] == "Our own"


async def test_a_campaign_without_creatives_launches_and_an_unsold_push_is_not_offered_again(
    scene, partner, new_dsp, browser
):
    dsp = await new_dsp("/rtb", answering(status=204))
    filters = {"source_ids": [scene.source["id"]]}
    campaign = await scene.post(
        "/campaigns", name="Bids only", type="dsp", dsp_config_ids=[dsp["id"]], filters=filters
    )
    await scene.launch(campaign)
    assert [await browser.resolve(browser.subscription.pushes[0]) for _ in range(2)] == [None, None]
    assert len(partner.heard) == 1


async def test_dsps_that_hang_are_waited_for_together(scene, partner, new_dsp, browser):
    campaign = await dsp_campaign(scene, *[await new_dsp(f"/slow{n}", hanging) for n in range(8)])
    push = await trigger(scene, campaign, browser)
    began = time.monotonic()
    assert (await browser.resolve(push))["title"] == "Our own"
    assert 0.29 < time.monotonic() - began < 2


async def test_a_trial_shows_the_bids_and_calls_nothing_back(scene, partner, new_dsp, off_limits):
    dsp = await new_dsp(
        "/rtb",
        bidding(native_bid(0.4, base=partner.url), native_bid("free", base=partner.url)),
        pricing="cpc",
    )
    trial = await eventually(
        lambda: scene.post(f"/dsp-configs/{dsp['id']}/test", country="FR"), lambda it: it["bids"]
    )
    assert [(it["outcome"], it["expected_cpm"]) for it in trial["bids"]] == [
        ("won", "2.00"),
        ("invalid", "0.00"),
    ]
    assert '"test":1' in trial["request"] and partner.calls("/t/") == []
    await scene.patch(f"/dsp-configs/{dsp['id']}", endpoint_config={"url": f"{off_limits.url}/rtb"})
    assert "private address" in (await scene.post(f"/dsp-configs/{dsp['id']}/test", country="FR"))["problem"]
    assert off_limits.heard == []
    campaign = await dsp_campaign(scene, dsp)
    assert campaign["name"] in (await scene.admin.delete(f"/dsp-configs/{dsp['id']}")).text
