"""Each rule that ships, from events to its effect. Only scopes and sizes differ from the templates."""

import json
import time
from datetime import UTC, datetime, timedelta
from uuid import uuid4

from aiohttp import web

from core.system.pulse import record_inserts
from tests.autopilot.pilot import given, noon, values_of, when
from tests.postbacks.network import Network
from tests.postbacks.test_crashes import frozen
from tests.scene import eventually


async def test_a_source_is_paused_for_its_old_cohorts_and_never_for_young_ones(pilot, scene, new_scene):
    network = await Network.create(scene, pilot.stores)
    winner, young = (await new_scene()).source, (await new_scene()).source
    losers = await pilot.joined(9, 4)
    await pilot.converted(network, losers[:2], noon(2), 10)
    # On day 8, which is too late to count.
    await pilot.converted(network, losers[2:], noon(1), 500)
    await pilot.converted(network, await pilot.joined(9, 2, source=winner), noon(5), 40)
    await pilot.joined(7, 2, source=young)
    for days_ago, source in ((9, scene.source), (9, winner), (7, young)):
        await pilot.spend(days_ago, 100, source)
    scope = {"source_ids": [scene.source["id"], winner["id"], young["id"]]}
    rule = await pilot.rule("Pause a losing source", active=False, scope=scope)

    [dry] = await pilot.check(rule)
    assert (rule["status"], dry["status"]) == ("dry_run", "dry_run")
    assert await pilot.check(rule) == [dry]
    assert (await scene.get(f"/sources/{scene.source['id']}"))["status"] == "active"
    backtest = await scene.get(f"/automation-rules/{rule['id']}/backtest")
    [replayed] = backtest["firings"]
    assert (replayed["subject_id"], replayed["at"]) == (scene.source["id"], f"{noon(1):%F}T00:00:00Z")

    _, firing = await pilot.check(await pilot.activate(rule))
    assert values_of(firing) == values_of(replayed) == [-0.8, 100]
    assert (
        firing["summary"]
        == "Paused. Cohort ROI by day 7: -80% (< -50%). Cohort cost by day 7: 100.00 (≥ 50.00)."
    )
    statuses = [(await scene.get(f"/sources/{id}"))["status"] for id in scope["source_ids"]]
    assert statuses == ["paused", "active", "active"]
    audited = await scene.get("/audit-log", resource_id=[rule["id"], scene.source["id"]], limit=2)
    assert [entry["action"] for entry in audited["items"]] == ["fire", "change_by_rule"]


async def test_a_losing_subid_is_blocked_and_an_undo_holds_against_every_rule(pilot, scene):
    network = await Network.create(scene, pilot.stores)
    await pilot.joined(10, 2, "zone-1")
    await pilot.converted(network, await pilot.joined(10, 2, "zone-2"), noon(9), 15)
    await pilot.spend(10, 40)
    rule, blocklist = await pilot.rule("Block a losing subid"), f"/sources/{scene.source['id']}/blocklist"

    [firing] = await pilot.check(rule)
    assert (firing["subid"], values_of(firing)) == ("zone-1", [-1, 20])
    assert (await scene.get(blocklist))["values"] == {"subid": ["zone-1"]}

    undone = (await pilot.undo(firing)).json()
    held = datetime.fromisoformat(undone["held_until"]) - datetime.fromisoformat(undone["ended_at"])
    assert (undone["status"], held) == ("undone", timedelta(days=7))
    assert await pilot.check(await pilot.rule("Block a losing subid")) == []
    assert (await scene.get(blocklist))["values"] == {}


async def test_the_creative_that_leavers_saw_last_is_paused(pilot, scene):
    browsers = await scene.subscribers(4)
    harmless, annoying = await scene.campaign(), await scene.campaign()
    for campaign in (harmless, annoying):
        await scene.launch(campaign)
        for browser in browsers:
            await browser.show(await browser.resolve(browser.subscription.pushes[-1]))
    # The browser says nothing, so it is found gone only at the next push, which is not to blame.
    browsers[0].subscription.cancel()
    await scene.launch(harmless)
    await scene.totals(unsubscribed=1)
    template = "Pause a creative that drives subscribers away"

    assert await pilot.check(await pilot.rule(template)) == []
    [firing] = await pilot.check(await pilot.rule(template, samples=[given("impressions", "72h", 4)]))
    assert (firing["subject_id"], values_of(firing)) == (annoying["creatives"][0]["id"], [0.25, 4])
    creatives = [await scene.get(f"/creatives/{it['creatives'][0]['id']}") for it in (harmless, annoying)]
    assert [creative["status"] for creative in creatives] == ["active", "paused"]


async def test_a_failing_campaigns_cap_is_lowered_to_the_bound(pilot, scene):
    browsers = await scene.subscribers(4)
    browsers[0].subscription.script(400)
    campaign = await scene.campaign(caps={"daily": 1500, "total": 9000})
    await scene.launch(campaign)
    rule = await pilot.rule("Lower the cap of a failing campaign", samples=[given("sent", "1h", 4)])

    [firing] = await pilot.check(rule)
    assert values_of(firing) == [0.25, 4]
    caps = (await scene.get(f"/campaigns/{campaign['id']}"))["caps"]
    assert (caps["daily"], caps["total"]) == (1000, 9000)


async def test_a_profitable_campaigns_cap_is_raised_only_once_every_days_costs_are_in(pilot, scene):
    network = await Network.create(scene, pilot.stores)
    campaign = await scene.campaign(status="active", caps={"daily": 1000})
    await pilot.converted(network, await pilot.joined(2, 5), noon(2), 20, campaign)
    await pilot.converted(network, await pilot.joined(1, 5), noon(1), 20, campaign)
    await pilot.spend(2, 30)
    rule = await pilot.rule("Raise the cap of a profitable campaign")

    missing = f"The costs of “{scene.source['name']}” for {noon(1):%F} have not been imported."
    assert await pilot.check(rule, problem=missing) == []
    await pilot.spend(1, 50)
    [firing] = await pilot.check(rule)
    assert values_of(firing) == [120, 1.5, 10]
    assert await pilot.check(rule) == [firing]
    assert (await scene.get(f"/campaigns/{campaign['id']}"))["caps"]["daily"] == 1200


async def test_silence_from_a_network_is_told_once_and_so_is_its_end(pilot, scene, receiver):
    network = await Network.create(scene, pilot.stores)
    earlier = datetime.now(UTC) - timedelta(hours=5)
    await pilot.converted(network, await pilot.joined(1, 1) * 50, earlier, 1)
    rule = await pilot.rule(
        "Postbacks have dropped to zero", active=False, scope={"postback_config_ids": [network.id]}
    )
    subscription = await pilot.listen(receiver, rule)

    *_, firing = await pilot.check(await pilot.activate(rule))
    assert (firing["status"], values_of(firing)) == ("open", [0, 50])
    assert (await pilot.check(rule))[-1] == firing
    await network.send(f"subid={await network.click()}&status=sale&payout=1")
    assert (await pilot.check(rule))[-1]["status"] == "cleared"
    assert await pilot.events(receiver, subscription) == ["alert.raised", "alert.cleared"]
    assert json.loads(receiver.heard[0].body)["data"]["firings"] == [firing]


async def test_a_failed_sync_raises_an_alert_that_the_next_good_one_clears(
    pilot, scene, receiver, system_settings
):
    await system_settings(min_sync_interval=1)
    items = None

    async def answer(request):
        return web.json_response(items, status=404 if request.path == "/feed" and not items else 200)

    async def sync():
        started = await scene.post(f"/campaigns/{campaign['id']}/syncs")
        await eventually(lambda: scene.get(f"/provider-syncs/{started['id']}"), lambda it: it["finished_at"])

    receiver.standing = answer
    provider = await pilot.create(
        "creative-provider-configs", endpoint_config={"url": f"{receiver.url}/feed"}
    )
    rule = await pilot.rule("A provider's sync fails", scope={"provider_ids": [provider["id"]]})
    subscription = await pilot.listen(receiver, rule)
    campaign = await scene.post("/campaigns", name=uuid4().hex, creative_provider_config_id=provider["id"])
    try:
        await sync()
        [firing] = await pilot.check(rule)
        assert (firing["subject_name"], firing["status"]) == (provider["name"], "open")
        items = [{"id": 1, "title": "Sale", "url": "https://offer.example/"}]
        await sync()
        await pilot.check(rule)
        assert await pilot.events(receiver, subscription) == ["alert.raised", "alert.cleared"]
    finally:
        await scene.post(f"/campaigns/{campaign['id']}/archive")


async def test_a_stalled_writer_raises_the_lag_alert_and_holds_up_rules_on_reports(
    pilot, scene, stack, receiver
):
    lag = await pilot.rule(
        "Broker lag is growing", scope={}, conditions=[when("broker_wait", "now", ">=", 5)]
    )
    pausing = await pilot.rule(
        level="source",
        conditions=[when("clicks", "1h", "=", 0)],
        samples=[given("subscribed", "1h", 2)],
        action={"type": "pause"},
    )
    subscription = await pilot.listen(receiver, lag)
    await pilot.change(f"/alert-subscriptions/{subscription['id']}", rule_ids=[lag["id"], pausing["id"]])
    await scene.subscriber()
    await scene.totals(subscribed=1)

    with frozen(stack.status()["processes"]["writer"]):
        await scene.subscriber()
        for _ in range(2):
            stale = "The event writer is stalled or far behind, so the reports are stale."
            assert await pilot.check(pausing, problem=stale) == []
        [alert] = await pilot.check(lag)
        assert alert["status"] == "open" and values_of(alert)[0] >= 5

    [firing] = await pilot.check(pausing)
    assert values_of(firing) == [0, 2]
    await eventually(lambda: pilot.check(lag), lambda firings: firings[0]["status"] == "cleared")
    told = ["alert.cleared", "alert.raised", "rule.acted", "rule.blocked", "rule.unblocked"]
    assert sorted(await pilot.events(receiver, subscription)) == told


async def test_slow_inserts_raise_an_alert(pilot, scene):
    rule = await pilot.rule("ClickHouse inserts are slow", scope={})
    await scene.subscriber()
    standings = f"/automation-rules/{rule['id']}/standings"
    # The writer's own timings, which are far below a second.
    [own] = (await eventually(lambda: scene.get(standings), lambda seen: values_of(seen["items"][0])[0]))[
        "items"
    ]
    assert own["finding"] == "not_met"

    now = time.time()
    await record_inserts(pilot.stores, 100_000, 300_000, now)
    try:
        [firing] = await pilot.check(rule)
        assert 2900 < values_of(firing)[0] <= 3000
    finally:
        await record_inserts(pilot.stores, -100_000, -300_000, now)
    assert [it["status"] for it in await pilot.check(rule)] == ["cleared"]
