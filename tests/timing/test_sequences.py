"""Sequences on the real stack. Where days have to pass, the sequence and its subscribers are dated back."""

import asyncio
import os
import signal
from datetime import datetime, timedelta
from uuid import UUID, uuid4
from zoneinfo import ZoneInfo

import pytest
from msgspec.structs import replace
from sqlalchemy import update

from core.launches.live_state import LiveState
from core.launches.routine import start_turn
from core.launches.snapshot import take_snapshot
from core.launches.starting import start_launch
from core.resources.context import Context
from core.schedules.mirroring import describe_schedule
from core.security.base64url import decode
from core.sequences.due import StepTurn
from core.sequences.running import send_due_steps
from core.stores import clickhouse, topics
from core.stores.offsets import wait_until_written
from core.subscribers.changes import Imported, Subscribed
from core.subscribers.erasure import erase_record
from core.subscribers.store import find_subscribers, profile_of
from core.subscribers.writing import write_changes
from models.base import utc_now
from models.launches import Launch
from models.messages import TrackingEvent
from models.sequences import Sequence, SequenceStep
from tests.postbacks.network import Network
from tests.scene import eventually, push_counts

HOUR, DAY = 3600, 86_400


@pytest.fixture
def run(stores, settled):
    """One run of the interval, looking at every step as it would after some minutes."""

    async def once(sequence):
        await stores.redis.delete(*(f"step:{step['id']}:seen" for step in sequence["steps"]))
        await wait_until_written(stores, topics.SUBSCRIBER_CHANGES)
        await send_due_steps(stores)
        return await settled(*sequence["campaigns"])

    return once


@pytest.fixture
def date_back(stores, scene):
    async def move(sequence, browsers, **age):
        """The sequence has been on for a year, and the browsers subscribed this long ago."""
        long_ago = utc_now() - timedelta(days=365)
        async with stores.postgres.begin() as connection:
            own = update(Sequence).filter_by(id=sequence["id"])
            await connection.execute(own.values(switched=[long_ago.timestamp()]))
            own = update(SequenceStep).filter_by(sequence_id=sequence["id"])
            await connection.execute(own.values(counts_from=long_ago))
        await wait_until_written(stores, topics.SUBSCRIBER_CHANGES)
        rows = (await find_subscribers(stores, [it.subscription_id for it in browsers])).values()
        at = utc_now() - timedelta(**age)
        older = [replace(row, subscribed_at=at, version=row.version + 1) for row in rows]
        await clickhouse.insert(stores, "subscribers_current", older)

    return move


async def titles(browser):
    return [(await browser.resolve(push))["title"] for push in browser.subscription.pushes]


async def test_three_steps_reach_each_newcomer_once_and_in_order_though_the_worker_is_killed(
    scene, stack, stores, sequence, settled, run
):
    earlier = await scene.subscribers(3)
    onboarding = await sequence({}, {"after_seconds": 2}, {"after_seconds": 4})
    second = onboarding["campaigns"][1]
    # Slow enough to be in the middle of its launch when the worker dies.
    await scene.patch(f"/campaigns/{second}", rate_per_second=10)
    newcomers = await scene.subscribers(30)

    async def drive(enough):
        await stores.redis.delete(*(f"step:{step['id']}:seen" for step in onboarding["steps"]))
        await send_due_steps(stores)
        await asyncio.sleep(0.3)
        return enough(push_counts(newcomers))

    # The first push is left to the product's own schedule, which is only spared its wait.
    schedule = (await stores.temporal()).get_schedule_handle("every-timing-prompt-steps")
    described = await eventually(lambda: describe_schedule(schedule))
    await schedule.trigger()
    await eventually(lambda: min(push_counts(newcomers)), seconds=120)
    await eventually(lambda: drive(lambda counts: max(counts) >= 2), seconds=90)
    os.kill(stack.status()["processes"]["worker"], signal.SIGKILL)
    assert min(push_counts(newcomers)) < 3
    await eventually(lambda: drive(lambda counts: min(counts) >= 3), seconds=150)
    await run(onboarding)

    assert described.schedule.spec.intervals[0].every == timedelta(seconds=30)
    assert push_counts(earlier) == [0] * 3
    for browser in newcomers:
        assert sorted(await titles(browser)) == ["Step 1", "Step 2", "Step 3"]
        assert (await titles(browser))[0] == "Step 1"
    rows = (await scene.report(group_by="campaign"))["rows"]
    assert {row["campaign_id"]: row["success"] for row in rows if row["campaign_id"]} == dict.fromkeys(
        onboarding["campaigns"], 30
    )
    assert (await scene.get("/launches", campaign_id=second))["total"] == 0
    assert (await scene.get("/launches", campaign_id=second, routine=True))["total"] >= 1
    numbers = [launch.number for launch in await settled(*onboarding["campaigns"])]
    kept = "SELECT count() FROM campaign_audience WHERE launch IN {numbers:Array(UInt32)}"
    await eventually(lambda: clickhouse.select(stores, tuple[int], kept, {"numbers": numbers}), [(0,)].__eq__)
    assert not await stores.redis.exists(
        *(f"launch:{n}:{key}" for n in numbers for key in ("flags", "claims"))
    )


async def test_only_real_newcomers_are_welcomed_however_late_they_are_written(scene, stores, sequence, run):
    welcome = await sequence({})
    path = f"/sequences/{welcome['id']}"
    newcomer, adopted = await scene.subscriber(), await scene.subscriber(resync=True)
    then = utc_now()
    await run(welcome)
    await scene.patch(path, status="paused")
    while_off = await scene.subscriber()
    await scene.patch(path, status="active")
    [row] = (await find_subscribers(stores, [newcomer.subscription_id])).values()
    late, imported = (scene.service.subscribe(newcomer.subscription.vapid_public_key) for _ in range(2))

    def row_of(subscription):
        keys = {"p256dh": decode(subscription.p256dh), "auth": decode(subscription.auth), "secret": b""}
        return replace(row, subscriber_id=str(uuid4()), endpoint=subscription.endpoint, **keys)

    await write_changes(stores, [Imported(replace(row_of(imported), subscribed_at=utc_now()))])
    old = newcomer.subscription
    previous = {"subscription_id": newcomer.subscription_id, "auth": old.auth}
    newcomer.subscription = None
    await newcomer.subscribe(scene.service, previous=previous, resync=True)
    assert sum(launch.audience_total for launch in await run(welcome)) == 1

    # Written only now, with a time that earlier runs have long passed. Nothing prompts a second look.
    await write_changes(stores, [Subscribed(replace(row_of(late), subscribed_at=then, updated_at=then))])
    await send_due_steps(stores, only_prompt=True)
    await eventually(lambda: late.pushes)

    assert (len(old.pushes), len(late.pushes), len(imported.pushes)) == (1, 1, 0)
    assert push_counts([newcomer, adopted, while_off]) == [0, 0, 0]

    turns, first = (
        "SELECT count() FROM turns WHERE subscriber_id = {id:UUID}",
        {"id": previous["subscription_id"]},
    )
    assert await clickhouse.select(stores, tuple[int], turns, first) == [(1,)]
    await erase_record(stores, UUID(newcomer.subscription_id))
    assert await clickhouse.select(stores, tuple[int], turns, first) == [(0,)]


async def test_launches_that_start_together_share_out_the_subscribers(
    scene, stores, sequence, date_back, settled
):
    weekly = await sequence({"after_seconds": 7 * DAY})
    [campaign] = weekly["campaigns"]
    browsers = await scene.subscribers(10)
    await date_back(weekly, browsers, days=7, hours=1)
    ids = []
    for _ in range(3):
        async with stores.session() as session, session.begin():
            context = Context(session, stores.settings)
            ids.append(await start_launch(stores, context, UUID(campaign), narrowing=StepTurn(at=utc_now())))

    await asyncio.gather(*(take_snapshot(stores, id) for id in ids * 2))

    assert sum(launch.audience_total for launch in await settled(campaign)) == 10
    assert push_counts(browsers) == [1] * 10


async def test_a_snapshot_that_dies_after_recording_its_turns_loses_nobody(
    scene, stores, sequence, date_back, settled, monkeypatch
):
    weekly = await sequence({"after_seconds": 7 * DAY})
    [campaign] = weekly["campaigns"]
    browsers = await scene.subscribers(3)
    await date_back(weekly, browsers, days=6, hours=23)
    turn = StepTurn(at=utc_now() + timedelta(hours=2))
    launch = Launch(campaign_id=UUID(campaign), kind=turn.kind, narrowing=turn.model_dump(mode="json"))
    async with stores.session() as session, session.begin():
        session.add(launch)
    monkeypatch.setattr(LiveState, "open", None)
    with pytest.raises(TypeError):
        await take_snapshot(stores, launch.id)
    monkeypatch.undo()

    await start_turn(stores, UUID(campaign), turn)
    # This starts the workflow that the first launch never had.
    await scene.post(f"/launches/{launch.id}/resume")

    assert [it.audience_total for it in await settled(campaign)] == [3, 0]
    assert push_counts(browsers) == [1] * 3


async def test_an_edit_neither_repeats_a_step_nor_skips_anybody(scene, sequence, run, date_back):
    drip = await sequence({"after_seconds": 10 * DAY})
    path = f"/sequence-steps/{drip['steps'][0]['id']}"
    long_past, due, waiting, young = browsers = await scene.subscribers(4)
    for browser, days in zip(browsers, (13, 11, 8, 0.5), strict=True):
        await date_back(drip, [browser], days=days)

    await run(drip)
    assert push_counts(browsers) == [0, 1, 0, 0]

    await scene.patch(path, after_seconds=DAY)
    await run(drip)
    assert push_counts(browsers) == [0, 1, 1, 0]

    await scene.patch(path, after_seconds=7 * DAY)
    await run(drip)
    assert push_counts([long_past, due, waiting, young]) == [0, 1, 1, 0]


async def test_a_click_or_a_conversion_ends_it(scene, stores, sequence, run, date_back):
    drip = await sequence({"after_seconds": DAY}, {"after_seconds": DAY}, status="draft")
    first, second = drip["campaigns"]
    await scene.patch(f"/campaigns/{second}", status="paused")
    await scene.patch(f"/sequences/{drip['id']}", status="active", exit_on_click=True)
    clicker, buyer, _ = browsers = await scene.subscribers(3)
    await date_back(drip, browsers, days=1, hours=1)
    await run(drip)
    assert await scene.get(f"/sequences/{drip['id']}/holds") == [
        {"campaign_id": second, "reason": "The campaign is paused.", "launch_id": None}
    ]
    await clicker.click(await clicker.resolve(clicker.subscription.pushes[0]))
    offer = await buyer.click(await buyer.resolve(buyer.subscription.pushes[0]))
    await wait_until_written(stores, topics.TRACKING)
    network = await Network.create(scene, stores)
    await network.send(f"subid={offer.rpartition('=')[2]}&status=sale&payout=2.50")
    await scene.totals(conversions=1)

    await scene.patch(f"/campaigns/{second}", status="active")
    await run(drip)
    assert push_counts(browsers) == [1, 1, 2]

    await scene.patch(f"/sequences/{drip['id']}", exit_on_click=False)
    await run(drip)
    assert push_counts(browsers) == [2, 1, 2]
    assert (await scene.report(campaign_id=first))["totals"]["revenue"] == "2.50"


async def test_re_engagement_goes_to_those_who_have_just_passed_a_week_without_a_click(
    scene, stores, sequence, run, date_back
):
    win_back = await sequence({"trigger": "inactivity", "after_seconds": 7 * DAY})
    never, lapsed, active, dormant, young = browsers = await scene.subscribers(5)
    await date_back(win_back, [never], days=8)
    await date_back(win_back, [lapsed, active, dormant], days=100)
    await date_back(win_back, [young], days=6)
    rows = await find_subscribers(stores, [it.subscription_id for it in browsers])
    clicks = [
        TrackingEvent(
            *(
                2**31 + 7,
                uuid4().int % 2**60,
                "click",
                utc_now() - timedelta(days=days),
                str(uuid4()),
                str(uuid4()),
            ),
            *(browser.subscription_id, profile_of(rows[browser.subscription_id])),
        )
        for browser, days in ((lapsed, 8), (active, 8), (active, 2), (dormant, 30))
    ]
    await clickhouse.insert(stores, "tracking_events", clicks)

    await run(win_back)
    await run(win_back)

    assert push_counts(browsers) == [1, 1, 0, 0, 0]


async def test_a_step_that_quiet_hours_or_a_cap_hold_back_is_sent_later(
    scene, stores, sequence, run, date_back
):
    clock = datetime.now(ZoneInfo("Asia/Tokyo"))
    night = {"start": f"{clock - timedelta(hours=1):%H:%M}", "end": f"{clock + timedelta(hours=1):%H:%M}"}
    drip = await sequence({"after_seconds": HOUR}, {"after_seconds": 3 * HOUR}, quiet_hours=night)
    first = drip["campaigns"][0]
    await scene.patch(f"/campaigns/{first}", caps={"countries": {"DE": 1}})
    asleep, germans = await scene.subscriber(timezone="Asia/Tokyo"), await scene.subscribers(2)
    await date_back(drip, [asleep, *germans], hours=4)

    await run(drip)
    await run(drip)
    # Both steps are due, and the second waits for the first.
    assert (push_counts([asleep]), sorted(push_counts(germans))) == ([0], [0, 1])
    assert (await scene.report())["totals"]["skipped"] == 1

    await scene.patch(f"/sequences/{drip['id']}", quiet_hours=None)
    await scene.patch(f"/campaigns/{first}", caps={})
    await run(drip)
    assert (push_counts([asleep]), sorted(push_counts(germans))) == ([1], [0, 1])

    in_two_hours = StepTurn(at=utc_now() + timedelta(hours=2))
    for campaign in drip["campaigns"]:
        await start_turn(stores, UUID(campaign), in_two_hours)
    await run(drip)
    seen = sorted([await titles(browser) for browser in (asleep, *germans)])
    assert seen == [["Step 1"], ["Step 1", "Step 2"], ["Step 1", "Step 2"]]


async def test_a_steps_campaign_cannot_be_sent_to_everybody_and_bad_steps_are_refused(scene, admin, sequence):
    welcome = await sequence({}, status="draft")
    [step], [campaign] = welcome["steps"], welcome["campaigns"]
    daily = {"timing": {"kind": "once", "timezone": "UTC", "starts_at": "2090-01-01T00:00"}}
    new = {"sequence_id": welcome["id"], "title": "Come back", "target_url": "https://offer.example/"}

    refusals = [
        await admin.post(f"/campaigns/{campaign}/launches"),
        await admin.put(f"/campaigns/{campaign}/schedule", json=daily),
        await admin.patch(f"/campaigns/{campaign}", json={"best_time": {}}),
        await admin.post("/sequence-steps", json=new | {"trigger": "inactivity"}),
        await admin.post("/sequence-steps", json=new | {"sequence_id": str(uuid4())}),
        await admin.delete(f"/sequences/{welcome['id']}"),
    ]

    assert [it.json()["error"]["code"] for it in refusals] == [
        *["sequence_step"] * 3,
        "invalid",
        "invalid",
        "in_use",
    ]
    assert (await scene.get("/campaigns", q="Onboarding: Come back"))["total"] == 0
    assert (await admin.delete(f"/sequence-steps/{step['id']}")).status_code == 204
    assert (await scene.get(f"/campaigns/{campaign}"))["status"] == "completed"
