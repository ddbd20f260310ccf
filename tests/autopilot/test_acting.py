"""Firing once, undoing, and leaving people's changes alone."""

import asyncio
import os
import signal
from uuid import UUID

import pytest
from sqlalchemy import text

from core.autopilot.checking import check_rules
from core.autopilot.rules import TICK
from core.schedules.mirroring import describe_schedule
from core.schedules.recurring import Recurring
from models.autopilot import RULES_WORKFLOW
from tests.autopilot.pilot import given, noon, when
from tests.scene import eventually

PAUSING = {
    "level": "source",
    "conditions": [when("clicks", "1h", "=", 0)],
    "samples": [given("subscribed", "1h", 1)],
    "action": {"type": "pause"},
}


def raising(campaign):
    return {
        "level": "campaign",
        "scope": {"campaign_ids": [campaign["id"]]},
        "conditions": [when("fail", "1h", "=", 0)],
        "samples": [given("sent", "1h", 1)],
        "action": {"type": "change_cap", "percent": 50, "maximum": 10_000},
    }


@pytest.fixture
async def campaign(scene):
    await scene.subscriber()
    made = await scene.campaign(caps={"daily": 100})
    await scene.launch(made)
    return made


async def daily_cap(scene, campaign):
    return (await scene.get(f"/campaigns/{campaign['id']}"))["caps"]["daily"]


async def test_a_worker_killed_between_the_action_and_its_commit_fires_once(
    pilot, scene, stack, campaign, receiver
):
    rule = await pilot.rule(active=False, **raising(campaign))
    subscription = await pilot.listen(receiver, rule)
    waiting = text(
        "SELECT count(*) FROM pg_locks WHERE NOT granted AND relation = 'alert_messages'::regclass"
    )

    # The message is the last thing that a firing writes, after the cap, the record and the audit entry.
    async with pilot.stores.postgres.begin() as connection:
        await connection.execute(text("LOCK TABLE alert_messages IN SHARE MODE"))
        await pilot.activate(rule)
        checking = asyncio.create_task(scene.admin.post(f"/automation-rules/{rule['id']}/check", timeout=150))
        await eventually(lambda: connection.scalar(waiting))
        os.kill(stack.status()["processes"]["worker"], signal.SIGKILL)
        assert await daily_cap(scene, campaign) == 100
    assert (await checking).is_success
    # As when Temporal repeats an activity that had committed, even while the first is still running.
    await asyncio.gather(*(check_rules(pilot.stores, UUID(rule["id"])) for _ in range(2)))

    assert [it["status"] for it in await pilot.firings(rule) if it["status"] != "dry_run"] == ["applied"]
    assert await daily_cap(scene, campaign) == 150
    assert (await scene.get("/audit-log", resource_id=rule["id"], action="fire"))["total"] == 1
    assert await pilot.events(receiver, subscription) == ["rule.acted"]


async def test_checks_that_race_fire_once_and_undos_go_back_in_order(pilot, scene, campaign):
    first, path = await pilot.rule(**raising(campaign)), f"/campaigns/{campaign['id']}"
    await asyncio.gather(*(check_rules(pilot.stores, UUID(first["id"])) for _ in range(3)))
    [earlier] = await pilot.check(first)
    [later] = await pilot.check(await pilot.rule(**raising(campaign)))
    assert await daily_cap(scene, campaign) == 225
    await pilot.change(path, caps={"daily": 225, "hourly": 7})

    assert "Undo that one first" in (await pilot.undo(earlier)).json()["error"]["message"]
    assert [(await pilot.undo(it)).status_code for it in (later, later, earlier)] == [200, 200, 200]
    caps = (await scene.get(path))["caps"]
    assert (caps["daily"], caps["hourly"]) == (100, 7)


async def test_a_change_by_hand_stands_against_both_the_undo_and_the_rule(pilot, scene):
    await scene.subscriber()
    rule, path = await pilot.rule(**PAUSING, cooldown_seconds=900), f"/sources/{scene.source['id']}"
    [firing] = await pilot.check(rule)

    await pilot.change(path, status="active")
    await pilot.change(path, status="paused")
    refusal = await pilot.undo(firing)
    assert (refusal.status_code, refusal.json()["error"]["code"]) == (409, "changed_since")
    assert (await scene.get(path))["status"] == "paused"

    await pilot.change(path, status="active")
    assert await pilot.check(await pilot.rule(**PAUSING)) == []
    assert [it["status"] for it in await pilot.firings(rule)] == ["overridden"]
    assert (await scene.get(path))["status"] == "active"


async def test_the_schedule_runs_a_rule_and_its_firing_outlives_it(pilot, scene):
    await scene.subscriber()
    await scene.totals(subscribed=1)
    rule = await pilot.rule(**PAUSING)
    handle = (await pilot.stores.temporal()).get_schedule_handle(Recurring(RULES_WORKFLOW, TICK).schedule_id)
    await eventually(lambda: describe_schedule(handle))

    await handle.trigger()
    [firing] = await eventually(lambda: pilot.firings(rule), seconds=90)
    await scene.admin.delete(f"/automation-rules/{rule['id']}")
    undone = (await pilot.undo(firing)).json()
    assert (undone["rule_id"], undone["rule_name"], undone["status"]) == (None, rule["name"], "undone")
    assert (await scene.get(f"/sources/{scene.source['id']}"))["status"] == "active"


async def test_costs_are_waited_for_unless_the_traffic_is_known_to_be_free(pilot, scene):
    await pilot.joined(1, 1)
    rule = await pilot.rule(
        level="source", conditions=[when("profit", "1d", "<=", 0)], action={"type": "alert"}
    )
    missing = f"The costs of “{scene.source['name']}” for {noon(1):%F} have not been imported."

    assert await pilot.check(rule, problem=missing) == []
    assert (await scene.get(f"/automation-rules/{rule['id']}/backtest"))["problem"] == missing
    await pilot.change(f"/automation-rules/{rule['id']}", free_source_ids=[scene.source["id"]])
    assert [it["status"] for it in await pilot.check(rule)] == ["open"]

    repurposed = {"action": {"type": "pause"}, "samples": [given("subscribed", "1d", 1)]}
    assert (await pilot.change(f"/automation-rules/{rule['id']}", **repurposed))["status"] == "dry_run"


async def test_costs_on_another_clock_are_waited_for_by_that_clocks_days(pilot, scene):
    # At noon in UTC it is already the next day on Kiritimati.
    await pilot.joined(3, 1)
    await pilot.spend(3, 5, timezone="Pacific/Kiritimati")
    rule = await pilot.rule(level="source", conditions=[when("cost", "3d", ">", 0)], action={"type": "alert"})

    missing = f"The costs of “{scene.source['name']}” for {noon(2):%F} have not been imported."
    assert await pilot.check(rule, problem=missing) == []
    await pilot.spend(2, 7, timezone="Pacific/Kiritimati")
    assert len(await pilot.check(rule)) == 1


async def test_a_rule_that_could_not_work_is_refused_with_the_cause(admin):
    cases = {
        "starts as a dry run": {"status": "active"},
        "needs a minimum sample": {"samples": []},
        "no metric named": {"conditions": [when("luck", "1h", "<", 0)]},
        "only for whole days": {"conditions": [when("roi", "24h", "<", 0)]},
        "needs the cohort's day": {"conditions": [when("cohort_roi", "7d", "<", 0)]},
        "like 30m": {"conditions": [when("ctr", "a week", "<", 0)]},
        "at most 90 days": {"conditions": [when("ctr", "91d", "<", 0)]},
        "Subscribed has no value for each creative": {"level": "creative"},
        "judges each subid": {"action": {"type": "block_subid"}},
        "Set the minimum": {
            "level": "campaign",
            "samples": [given("sent", "1h", 1)],
            "action": {"type": "change_cap", "percent": -50},
        },
        "None of the sources": {"scope": {"source_ids": ["00000000-0000-4000-8000-000000000000"]}},
    }
    for cause, fields in cases.items():
        answer = await admin.post("/automation-rules", json={"name": "Faulty", **PAUSING, **fields})
        assert answer.status_code == 422 and cause in answer.json()["error"]["message"], answer.text
