"""Best-time sending on the real stack. Its clock is an argument, so the tests walk through days ahead."""

from collections import Counter
from datetime import UTC, datetime, timedelta
from uuid import UUID
from zoneinfo import ZoneInfo

import pytest
from sqlalchemy import update

from bench.habits import campaign_with, empty_clickhouse, profile_sql, simulate
from core.audiences.sql import Condition
from core.best_time.plan import plan_of
from core.best_time.profiles import compute_profiles
from core.best_time.rankings import overall_hours
from core.best_time.running import send_due_hours
from core.best_time.settings import BestTime
from core.stores import clickhouse, topics
from core.stores.offsets import wait_until_written
from models.campaigns import Campaign
from tests.scene import push_counts

# Berlin's clocks go back from 03:00 to 02:00 on the 28th, at 01:00 UTC.
OCTOBER_27 = datetime(2040, 10, 27, tzinfo=UTC)


@pytest.fixture
async def best_time(scene, stores, settled):
    """Makes a campaign in that mode, and a function that runs it at so many hours after OCTOBER_27."""
    made = []

    async def make(mode, **fields):
        made.append(campaign := await scene.campaign(status="active", **fields))
        # Switched on at a time still to come, it is left alone by the product's own interval.
        async with stores.postgres.begin() as connection:
            values = {"best_time": BestTime(**mode).model_dump(), "best_time_since": OCTOBER_27}
            await connection.execute(update(Campaign).filter_by(id=campaign["id"]).values(values))

        async def run(hours):
            await wait_until_written(stores, topics.SUBSCRIBER_CHANGES)
            await send_due_hours(stores, OCTOBER_27 + timedelta(hours=hours))
            return await settled(UUID(campaign["id"]))

        return campaign, run

    yield make
    for campaign in made:
        await scene.admin.patch(f"/campaigns/{campaign['id']}", json={"best_time": None})


async def test_a_chosen_hour_comes_first_and_once_a_day_whatever_changes(scene, best_time):
    campaign, run = await best_time({"first_hour": 12, "last_hour": 12})

    def choosing(hour, zone="Europe/Berlin"):
        return scene.subscriber(attributes={"preferred_hour": str(hour)}, timezone=zone)

    night_owl, fickle, traveller = await choosing(2), await choosing(9), await choosing(9)
    indian, plain = await choosing(14, "Asia/Kolkata"), await choosing("soon")
    everybody = [night_owl, fickle, traveller, indian, plain]

    # 09:00 in Berlin and 12:30 in India. The owl's hour is past, and it is made up for.
    await run(7)
    assert push_counts(everybody) == [1, 1, 1, 0, 0]

    await fickle.subscribe(scene.service, attributes={"preferred_hour": "12"})
    traveller.timezone = "America/Sao_Paulo"
    await traveller.subscribe(scene.service)
    # Noon in Berlin, then 09:00 in São Paulo.
    await run(10)
    await run(12)
    assert push_counts(everybody) == [1, 1, 1, 1, 1]

    # 02:00 in Berlin, and an hour later 02:00 again.
    await run(24)
    launches = await run(25)
    assert push_counts(everybody) == [2, 1, 1, 1, 1]
    assert all(launch.audience_total and launch.routine for launch in launches)
    report = await scene.get(f"/campaigns/{campaign['id']}/best-time/report")
    sent = {it["group"]: it["sent"] for it in report["groups"]}
    assert (sent.pop("chosen"), sum(sent.values()), report["lift"]) == (5, 1, None)


async def test_everybody_gets_one_push_outside_quiet_hours_and_the_control_group_at_its_hour(
    scene, admin, best_time
):
    mode = {"first_hour": 19, "last_hour": 23, "control_percent": 50, "control_hour": 20}
    campaign, run = await best_time(mode, quiet_hours={"start": "21:00", "end": "07:00"})
    browsers = await scene.subscribers(40, timezone="UTC")
    late = await scene.subscriber(timezone="UTC", attributes={"preferred_hour": "23"})

    assert await run(18) == []
    early = await run(19)
    before_control = push_counts([late])
    launches = await run(20)

    assert "control" not in {launch.narrowing["group"] for launch in early}
    groups = Counter()
    for launch in launches:
        groups[launch.narrowing["group"]] += launch.audience_total
    assert 5 <= groups["control"] <= 35
    assert (before_control, push_counts([*browsers, late])) == ([0], [1] * 41)
    plan = await scene.get(f"/campaigns/{campaign['id']}/best-time/plan")
    assert (sum(plan["subscribers"][19:21]), sum(plan["subscribers"]), plan["chosen"]) == (41, 41, 1)
    refusal = await admin.post(f"/campaigns/{campaign['id']}/launches")
    assert refusal.json()["error"]["code"] == "best_time_on"


async def test_switching_it_on_sends_only_to_those_whose_hour_it_is_and_not_twice_that_day(
    scene, stores, settled
):
    now = datetime.now(UTC)
    clocks = {
        it: now.astimezone(ZoneInfo(it))
        for it in ("UTC", "Asia/Kolkata", "Pacific/Honolulu", "Pacific/Marquesas")
    }
    # One in which the hour is neither about to end nor the day's first.
    zone, hour = next((it, clock.hour) for it, clock in clocks.items() if clock.minute < 45 and clock.hour)

    def choosing(chosen):
        return scene.subscriber(attributes={"preferred_hour": str(chosen)}, timezone=zone)

    campaign = await scene.campaign()
    reached = await choosing(hour)
    await scene.launch(campaign)
    due, past = await choosing(hour), await choosing(hour - 1)
    await scene.stored(past)
    await scene.stored(due)
    try:
        await scene.patch(f"/campaigns/{campaign['id']}", best_time={})
        await send_due_hours(stores, datetime.now(UTC))
        await settled(UUID(campaign["id"]))
    finally:
        await scene.patch(f"/campaigns/{campaign['id']}", best_time=None)

    assert push_counts([reached, due, past]) == [1, 1, 0]


async def test_profiles_learn_when_people_click_and_not_when_they_were_sent_to(stores):
    source, zone = "toUUID('00000000-0000-0000-0000-000000000002')", "'Europe/Berlin'"
    person = "toUUID(concat('00000000-0000-4000-8000-', leftPad(toString(number % 1000), 12, '0')))"
    # 1,000 people for 40 days, across a change of the clocks.
    day = "toDate('2040-10-08') + intDiv(number, 1000)"

    async def add(own, launch, campaign, hour, among, clicked, lag="0"):
        about = f"{launch}, number, toUUID('{UUID(int=campaign)}'), {person}, {profile_sql(source, zone)}"
        at = f"toDateTime(concat(toString({day}), ' {hour:02}:00:00'), {zone})"
        columns, rows = (
            "launch, row, campaign_id, subscriber_id, profile, at",
            f"numbers(40000) WHERE {among}",
        )
        for sql in (
            f"INSERT INTO push_attempts ({columns}, outcome) SELECT {about}, {at}, 'success' FROM {rows}",
            f"""INSERT INTO tracking_events ({columns}, kind)
            SELECT {about}, {at} + 60 + 3600 * ({lag}), 'click' FROM {rows} AND ({clicked})""",
        ):
            await clickhouse.execute(own, sql, {})

    async with empty_clickhouse(stores) as own:
        # Most pushes and most clicks are at 09:00, but a push at 15:00 is clicked three times as often.
        # Person 7 always gets to the morning's push at 20:00.
        seven = "number % 1000 = 7"
        await add(own, 1, 1, 9, "true", f"cityHash64(number) % 50 = 0 OR {seven}", f"if({seven}, 11, 0)")
        await add(own, 2, 1, 15, "number % 10 = 0", "cityHash64(number, 2) % 50 < 3")
        # A far better offer, which only ever went out at noon.
        await add(own, 3, 2, 12, "number % 10 = 1", "cityHash64(number, 3) % 4 = 0")
        subscribers = f"SELECT {person}, {source}, {zone} FROM numbers(1000)"
        await clickhouse.execute(
            own, f"INSERT INTO subscribers_current (subscriber_id, source_id, timezone) {subscribers}", {}
        )
        now = datetime(2040, 11, 20, tzinfo=UTC)
        for at in (now - timedelta(days=1), now):
            await compute_profiles(own, at)

        overall = await overall_hours(own)
        [(own_ranking,)] = await clickhouse.select(
            own,
            tuple[list[int]],
            "SELECT ranking FROM subscriber_hours WHERE toString(subscriber_id) LIKE '%007'",
            {},
        )
        plan = await plan_of(own, campaign_with(BestTime()), "UTC", now, Condition())
        sql = f"SELECT `group`, count(), uniqExact(hour), topK(1)(hour)[1] FROM ({plan.sql}) GROUP BY `group`"
        rows = await clickhouse.select(own, tuple[str, int, int, int], sql, plan.parameters)

    groups = {name: figures for name, *figures in rows}
    assert (overall.run, overall.ranking[0]) == (now.timestamp(), 15)
    assert overall.rates[9] < 0.95 < overall.rates[12] < 1.15
    assert own_ranking[0] in (19, 20)
    assert groups["best"][2] == 15
    assert 70 < groups["control"][0] < 130 and groups["control"][1:] == [1, 15]
    assert 25 < groups["explore"][0] < 75 and groups["explore"][1] >= 12


@pytest.mark.long
async def test_simulated_people_click_more_at_their_best_times_unless_they_have_none(stores):
    with_habits = await simulate(stores, "own_habits", 8000, seed=1)
    without = await simulate(stores, "no_habits", 4000, seed=1)

    assert with_habits["true_lift"] > 0.1
    assert with_habits["reported"]["verdict"] == "better"
    assert with_habits["reported"]["low"] < with_habits["true_lift"] < with_habits["reported"]["high"]
    assert (without["true_lift"], without["reported"]["verdict"]) == (0, "unclear")
