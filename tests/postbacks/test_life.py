"""A conversion's life and attribution, through the real route and writer."""

import asyncio
from datetime import UTC, datetime, timedelta
from urllib.parse import parse_qs, urlsplit

from core.postbacks.records import Received, new_postback_id, postback_record
from core.stores.clickhouse import insert, select
from core.stores.publishing import publish
from models.conversions import RawRequest
from tests.scene import eventually


async def real_click(scene, **fields):
    browser = await scene.subscriber(**fields)
    campaign = await scene.campaign()
    launch = await scene.launch(campaign)
    note = await browser.resolve(browser.subscription.pushes[0])
    [click_id] = parse_qs(urlsplit(await browser.click(note)).query)["click"]
    return browser, campaign, launch, click_id


async def test_leads_sales_repeats_and_rejections_of_one_click_add_up(scene, network):
    browser, campaign, launch, click_id = await real_click(scene, subid="zone-7")
    steps = [
        ("tid=1&status=lead&payout=10", 1, (0, "0.00", "10.00")),
        ("tid=1&status=sale&payout=12.50", 1, (1, "12.50", "0.00")),
        ("tid=1&status=sale&payout=12.50", 50, (1, "12.50", "0.00")),
        ("tid=1&status=lead&payout=10", 1, (1, "12.50", "0.00")),
        ("tid=2&status=sale&payout=5", 1, (2, "17.50", "0.00")),
        ("tid=1&status=rejected", 1, (1, "5.00", "0.00")),
        ("tid=1&status=sale", 1, (2, "17.50", "0.00")),
    ]
    for query, times, expected in steps:
        await asyncio.gather(*(network.send(f"subid={click_id}&{query}") for _ in range(times)))
        await network.shows(*expected)

    inbox = await network.inbox()
    assert [it["outcome"] for it in inbox] == ["counted"] * 2 + ["duplicate"] * 50 + ["late"] + [
        "counted"
    ] * 3
    [row] = (await network.report(group_by="source,campaign,creative,subid"))["rows"]
    assert (row["source_id"], row["campaign_id"], row["creative_id"], row["subid"], row["revenue"]) == (
        scene.source["id"], campaign["id"], campaign["creatives"][0]["id"], "zone-7", "17.50",
    )  # fmt: skip
    assert (await scene.get(f"/launches/{launch['id']}"))["metrics"]["revenue"] == "17.50"
    detail = await eventually(lambda: network.detail(inbox[1]["id"]), lambda it: it["attribution"] == "click")
    assert (detail["subscriber_id"], detail["trace"]["launch_id"]) == (browser.subscription_id, launch["id"])
    assert detail["trace"]["sent_at"] and detail["trace"]["clicked_at"] and detail["trace"]["subscribed_at"]
    assert (detail["conversion"]["status"], detail["conversion"]["value"]) == ("approved", "12.50")


async def test_a_delivery_id_and_a_subscriber_id_attribute_too(scene, new_network):
    browser, campaign, launch, click_id = await real_click(scene)
    network = await new_network("generic")
    delivery_id = network.identity.delivery_id(launch["number"], 0)

    await network.send(f"delivery_id={delivery_id}&external_id=a&payout=3")
    await network.send(f"click_id={click_id.upper()}&external_id=a&payout=3")
    await network.send(f"subscriber_id={browser.subscription_id}&external_id=b&payout=4")

    await network.shows(2, "7.00", "0.00")
    rows = (await network.report(group_by="source,campaign", sort="revenue"))["rows"]
    assert [(it["source_id"], it["campaign_id"], it["revenue"]) for it in rows] == [
        (scene.source["id"], campaign["id"], "3.00"),
        (scene.source["id"], None, "4.00"),
    ]


async def test_a_postback_that_overtakes_its_click_counts_once_the_click_is_stored(network, stores):
    click_id, click = network.new_click()
    id = await network.send(f"subid={click_id}&payout=8")
    assert (await network.detail(id))["reason"] == "awaiting_click"
    await network.shows("0.00", "8.00", names=("revenue", "unresolved_revenue"))

    await insert(stores, "tracking_events", [click])

    await network.shows("8.00", "0.00", names=("revenue", "unresolved_revenue"))
    assert (await network.detail(id))["outcome"] == "counted"


async def test_revenue_falls_on_the_first_date_of_a_conversion_whose_click_is_90_days_old(network, stores):
    now = datetime.now(UTC)
    click_id, first = await network.click(now - timedelta(days=90)), now - timedelta(days=10)
    lead = RawRequest("GET", f"subid={click_id}&tid=1&status=lead&payout=10")
    await publish(stores, [postback_record(Received(network.id, new_postback_id(first), lead))])
    await network.send(f"subid={click_id}&tid=1&status=sale&payout=11")

    await network.shows(1, "11.00", "0.00")
    [row] = (await network.report(group_by="day,source", timezone="UTC", metrics="revenue"))["rows"]
    assert (row["day"], row["source_id"]) == (first.date().isoformat(), network.scene.source["id"])


async def test_what_cannot_be_read_or_traced_is_kept_with_its_reason_and_earns_nothing(scene, network):
    campaign = await scene.campaign()
    await scene.admin.put(f"/postback-configs/{network.id}/campaigns/{campaign['id']}")
    click = await network.click()
    expected = {
        f"subid={click}&tid=1&payout=5&currency=XXQ": ("flagged", "unknown_currency"),
        f"subid={click}&tid=2&payout=5&status=maybe": ("flagged", "unknown_status"),
        f"subid={click}&tid=3&payout={{payout}}": ("flagged", "unreplaced_macro"),
        f"subid={click}&tid=4&payout=five": ("flagged", "unreadable_amount"),
        "subid=someone-elses&tid=5&payout=6": ("unresolved", "unknown_click"),
        "payout=7": ("unresolved", "no_click_id"),
    }
    for query in expected:
        await network.send(query)

    assert [(it["outcome"], it["reason"]) for it in await network.inbox()] == list(expected.values())
    await network.shows(0, "0.00", "6.00", names=("conversions", "revenue", "unresolved_revenue"))
    assert len(await network.inbox(source_id=scene.source["id"])) == 4
    assert [it["external_id"] for it in await network.inbox(campaign_id=campaign["id"])] == ["5", ""]
    assert [it["external_id"] for it in await network.inbox(q="SOMEONE")] == ["5"]
    export = await scene.admin.get("/postbacks/export", params={"config_id": network.id, "columns": "reason"})
    assert export.text.split()[1:] == [reason for _, reason in reversed(expected.values())]


async def test_previews_and_test_postbacks_stay_out_of_reports_and_of_real_conversions(scene, network):
    click, path = await network.click(), f"/postback-configs/{network.id}"
    query = f"subid={click}&tid=1&payout=9"
    preview = await scene.post(f"{path}/preview", query=f"https://x.example/?{query}&sum=2")
    other = await scene.post(
        f"{path}/preview", query=f"{query}&sum=2", mapping={"parameter_mapping": {"payout": "sum"}}
    )
    assert (preview["outcome"], preview["payout"], other["payout"]) == ("counted", "9.00", "2.00")

    await scene.post(f"{path}/test-postbacks", query=query)
    await scene.post(f"{path}/test-postbacks", query="")
    await network.send(query)
    await network.send(f"subid={click}&tid=1&status=rejected&pb_test=1")

    inbox = await network.inbox()
    assert [(it["test"], it["outcome"]) for it in inbox] == [
        (test, "counted") for test in (True, True, False, True)
    ]
    await network.reprocess()
    await network.shows(1, "9.00", "0.00")


async def test_reprocessing_one_postback_moves_its_whole_conversion_and_its_dates(network, stores):
    click, now = await network.click(), datetime.now(UTC)
    times = [now - timedelta(days=days) for days in (3, 2, 1)]
    ids = [new_postback_id(at) for at in times]
    queries = [
        f"subid={click}&order={order}&payout={payout}" for order, payout in (("a", 5), ("b", 7), ("b", 7))
    ]
    records = (
        Received(network.id, id, RawRequest("GET", query)) for id, query in zip(ids, queries, strict=True)
    )
    await publish(stores, map(postback_record, records))
    await network.shows(1, "7.00", "0.00")

    await network.change(parameter_mapping={"external_id": "order"})
    assert (await network.reprocess(id=[ids[2]]))["total"] == 1

    await network.shows(2, "12.00", "0.00")
    rows = (await network.report(group_by="day", timezone="UTC", metrics="revenue"))["rows"]
    assert [(it["day"], it["revenue"]) for it in rows] == [
        (f"{times[0]:%F}", "5.00"),
        (f"{times[1]:%F}", "7.00"),
    ]


async def test_an_erased_subscribers_id_leaves_its_postbacks_and_its_revenue_stays(
    scene, new_network, stores
):
    browser, network = await scene.subscriber(), await new_network("generic")
    id = (await scene.stored(browser))["id"]
    for spelling in (id, id.upper()):
        await network.send(f"subscriber_id={spelling}&payout=4")
    await network.shows(1, "4.00", "0.00")

    await scene.admin.delete(f"/subscribers/{id}")
    sql = "SELECT count() FROM postbacks WHERE positionCaseInsensitive(toString(tuple(*)), {id:String})"
    await eventually(lambda: select(stores, tuple[int], sql, {"id": id}), lambda found: found == [(0,)])
    await network.reprocess()

    await network.shows(1, "4.00", "0.00")
    assert await select(stores, tuple[int], sql, {"id": id}) == [(0,)]
    assert (await scene.report())["totals"]["revenue"] == "4.00"
