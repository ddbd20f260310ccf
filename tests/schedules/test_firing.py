"""Slots in 2090, which only these tests' own clocks reach. The launches are real."""

import asyncio
from datetime import UTC, datetime
from uuid import UUID

import pytest
from msgspec.structs import replace

from core.errors import Unavailable
from core.schedules.firing import settle_due_slots
from core.stores import Stores, clickhouse
from core.subscribers.store import require_subscriber
from pushbooster.simulator.push_service import Answer
from tests.scene import push_counts

HOURLY = {"kind": "interval", "starts_at": "2090-01-10T09:00", "every_minutes": 60}


@pytest.fixture
def tick(stores, scene, runs):
    async def at(campaign, time):
        now = datetime.fromisoformat(f"2090-01-10T{time}").replace(tzinfo=UTC)
        await settle_due_slots(stores, UUID(campaign["id"]), lambda: now)
        seen = await runs(campaign)
        scene.launches += [{"id": run["launch_id"]} for run in seen if run["launch_id"]]
        return [(run["due_at"][11:16], run["reason"] or run["outcome"]) for run in seen]

    return at


async def test_one_slot_starts_one_launch_however_many_workers_come(scene, schedule, tick):
    browser, campaign = await scene.subscriber(), await scene.campaign()
    await schedule(campaign, **HOURLY)
    assert await tick(campaign, "08:59:59") == []
    await asyncio.gather(*(tick(campaign, "09:00") for _ in range(5)))
    await scene.finished(scene.launches[-1])
    await schedule(campaign, **HOURLY | {"every_minutes": 120})
    assert await tick(campaign, "09:05") == [("09:00", "launched")]
    assert push_counts([browser]) == [1]


async def test_after_an_outage_stale_slots_are_skipped_and_a_fresh_one_runs(scene, schedule, tick):
    campaign = await scene.campaign()
    await schedule(campaign, **HOURLY)
    first, second, third = await tick(campaign, "11:14")
    assert [first[0], second[0], third] == ["09:00", "10:00", ("11:00", "launched")]
    assert "was down" in first[1] and "was down" in second[1]


async def test_a_long_outage_is_settled_to_its_last_slot(scene, schedule, tick):
    campaign = await scene.campaign()
    await schedule(
        campaign, kind="interval", starts_at="2090-01-09T00:00", ends_at="2090-01-09T23:55", every_minutes=5
    )
    await tick(campaign, "09:00")
    assert (await scene.get("/schedule-runs", campaign_id=campaign["id"], outcome="skipped"))["total"] == 288
    assert (await scene.get(f"/campaigns/{campaign['id']}/schedule"))["state"] == "finished"


async def test_a_slot_that_meets_a_running_launch_is_skipped(scene, schedule, tick):
    await scene.subscribers(3)
    campaign = await scene.campaign(spread_seconds=3600)
    await schedule(campaign, **HOURLY)
    running = await scene.until(await scene.start(campaign), "sending")
    [(_, reason)] = await tick(campaign, "09:00")
    assert f"Launch #{running['number']} of this campaign is sending" in reason


async def test_a_launch_that_only_waits_for_retries_blocks_nothing(scene, schedule, tick):
    browser, campaign = await scene.subscriber(), await scene.campaign()
    browser.subscription.script(Answer(503, {"Retry-After": "600"}))
    await schedule(campaign, **HOURLY)
    await scene.until(await scene.start(campaign), "retrying")
    assert await tick(campaign, "09:00") == [("09:00", "launched")]


async def test_a_slot_says_why_it_could_not_launch(scene, schedule, tick):
    campaign = await scene.campaign({"status": "paused"})
    await schedule(campaign, **HOURLY)
    await tick(campaign, "09:00")
    await scene.post("/sending/pause")
    try:
        seen = await tick(campaign, "10:00")
    finally:
        await scene.post("/sending/resume")
    assert seen == [
        ("09:00", "This campaign has no creative that is active now."),
        ("10:00", "All sending was paused."),
    ]


@pytest.mark.parametrize("status", ["paused", "archived", "completed", "draft"])
async def test_only_an_active_campaign_runs_its_schedule(scene, schedule, tick, status):
    campaign = await scene.campaign()
    await schedule(campaign, **HOURLY)
    await scene.admin.patch(f"/campaigns/{campaign['id']}", json={"status": status})
    assert await tick(campaign, "09:00") == []
    assert (await scene.get(f"/campaigns/{campaign['id']}/schedule"))["state"] == "campaign_inactive"


async def test_a_clone_has_the_schedule_switched_off_even_once_it_is_active(scene, schedule, tick):
    campaign = await scene.campaign()
    original = await schedule(campaign, **HOURLY)
    clone = await scene.post(f"/campaigns/{campaign['id']}/clone")
    await scene.admin.patch(f"/campaigns/{clone['id']}", json={"status": "active"})
    assert await scene.get(f"/campaigns/{clone['id']}/schedule") == original | {
        "enabled": False,
        "state": "off",
    }
    assert await tick(clone, "09:00") == []


async def test_switching_on_a_clones_schedule_makes_the_draft_active(scene, schedule, tick):
    campaign = await scene.campaign()
    await schedule(campaign, **HOURLY)
    clone = await scene.post(f"/campaigns/{campaign['id']}/clone")
    assert (await schedule(clone, **HOURLY))["state"] == "running"
    assert await tick(clone, "09:00") == [("09:00", "launched")]


async def test_a_slot_whose_launch_was_broken_off_is_still_due(stack, scene, schedule, tick):
    campaign = await scene.campaign()
    await schedule(campaign, **HOURLY)
    settings = stack.settings.model_copy(update={"temporal_namespace": "no-such-namespace"})
    async with Stores(settings) as broken:
        with pytest.raises(Unavailable):
            await settle_due_slots(broken, UUID(campaign["id"]), lambda: datetime(2090, 1, 10, 9, tzinfo=UTC))
    assert await tick(campaign, "09:01") == [("09:00", "launched")]
    assert (await scene.get("/launches", campaign_id=campaign["id"]))["total"] == 1


async def test_each_subscriber_is_pushed_at_nine_in_its_own_zone(scene, schedule, tick, runs):
    browsers = [await scene.subscriber(timezone=zone) for zone in ("Asia/Calcutta", "Europe/Berlin", "UTC")]
    for browser in browsers:
        await scene.stored(browser)
    campaign = await scene.campaign()
    timing = {"kind": "once", "timezone": "subscriber", "starts_at": "2090-01-10T09:00"}
    await schedule(campaign, **timing)
    ahead = await scene.post(f"/campaigns/{campaign['id']}/schedule/next-runs", **timing)
    assert [(run["at"][11:16], run["zones"], run["subscribers"]) for run in ahead] == [
        ("03:30", ["Asia/Calcutta"], 1),
        ("08:00", ["Europe/Berlin"], 1),
        ("09:00", ["UTC"], 1),
    ]
    for time, expected in {"03:30": [1, 0, 0], "08:00": [1, 1, 0], "09:00": [1, 1, 1]}.items():
        await tick(campaign, time)
        await scene.finished(scene.launches[-1])
        assert push_counts(browsers) == expected
    # Zones in which the audience has nobody leave no trace.
    assert await tick(campaign, "23:00") == [(time, "launched") for time in ("03:30", "08:00", "09:00")]


async def test_launches_overlap_only_for_different_zones(scene, schedule, tick):
    for zone in ("Asia/Kolkata", "Asia/Karachi"):
        for browser in await scene.subscribers(3, timezone=zone):
            await scene.stored(browser)
    campaign = await scene.campaign(spread_seconds=3600)
    await schedule(campaign, **HOURLY, timezone="subscriber")
    for time in ("03:30", "04:00"):
        await tick(campaign, time)
    *launched, (time, reason) = await tick(campaign, "04:30")
    assert (launched, time) == ([("03:30", "launched"), ("04:00", "launched")], "04:30")
    assert "Launch #" in reason
    assert (await scene.admin.post(f"/campaigns/{campaign['id']}/launches")).status_code == 409


async def test_a_traveller_is_not_in_two_overlapping_launches(stores, scene, schedule, tick):
    browsers = [
        *await scene.subscribers(3, timezone="Asia/Kolkata"),
        await scene.subscriber(timezone="Asia/Karachi"),
    ]
    for browser in browsers:
        await scene.stored(browser)
    campaign = await scene.campaign(spread_seconds=3600)
    await schedule(campaign, **HOURLY, timezone="subscriber")
    await tick(campaign, "03:30")
    await scene.until(scene.launches[-1], "sending")
    row = await require_subscriber(stores, browsers[0].subscription_id)
    await clickhouse.insert(
        stores, "subscribers_current", [replace(row, timezone="Asia/Karachi", version=row.version + 1)]
    )
    await tick(campaign, "04:00")
    assert (await scene.until(scene.launches[-1], "sending", "completed"))["audience_total"] == 1


@pytest.mark.parametrize(
    ("timing", "cause"),
    [
        ({"kind": "once"}, "timing.starts_at: Give the date"),
        ({"kind": "once", "starts_at": "2020-01-01T09:00"}, "in the past"),
        ({"kind": "once", "starts_at": "2090-01-01T09:00Z"}, "no offset"),
        ({"kind": "weekly"}, "timing.slots: The kind `weekly` needs this"),
        ({**HOURLY, "every_minutes": 1}, "greater than or equal to 5"),
        ({**HOURLY, "kind": "once"}, "only for the kind `interval`"),
        ({**HOURLY, "ends_at": "2089-01-01T00:00"}, "end before it starts"),
        ({**HOURLY, "timezone": "Berlin"}, "IANA time zone"),
    ],
)
async def test_a_bad_schedule_is_refused_and_leaves_the_draft_alone(admin, timing, cause):
    path = f"/campaigns/{(await admin.post('/campaigns', json={'name': 'Draft'})).json()['id']}"
    answer = await admin.put(f"{path}/schedule", json={"timing": {"timezone": "UTC", **timing}})
    assert (answer.status_code, cause in answer.json()["error"]["message"]) == (422, True), answer.text
    assert (await admin.get(path)).json()["status"] == "draft"
    assert (await admin.get(f"{path}/schedule")).json() is None
