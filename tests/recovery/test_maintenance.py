from datetime import UTC, date, datetime, time, timedelta
from uuid import uuid4

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.maintenance.retention import horizon_for
from core.payouts.accrual import accrue
from core.postbacks.records import Received, new_postback_id, postback_record
from core.replays.launches import MAX_AGE
from core.reports.rollup import mark_stale, refresh_stats
from core.stores.clickhouse import execute, insert, select
from core.stores.publishing import publish
from models.base import utc_now
from models.conversions import RawRequest
from models.messages import CustomEvent, FunnelEvent, SubscriberEvent
from tests.recovery.past import run_job
from tests.reports.test_freezing import thaw  # noqa: F401
from tests.scene import eventually, push_counts

HOUR, DAY = timedelta(hours=1), timedelta(days=1)


async def maintain(scene, name):
    """Runs the task through its Schedule, and gives what it reports."""

    async def state():
        return next(it for it in (await scene.get("/system/schedules"))["maintenance"] if it["task"] == name)

    before = await state()
    await eventually(lambda: scene.admin.post(f"/system/maintenance/{name}"), lambda got: got.is_success)
    after = await eventually(state, lambda seen: seen["finished_at"] != before["finished_at"], 120)
    assert not after["failed"], after
    return after["result"]


@pytest.fixture
async def no_horizon_afterwards(stores, thaw):  # noqa: F811
    yield
    await execute(stores, "TRUNCATE TABLE history_horizons", {})


@given(st.dates(date(2020, 1, 1), date(2100, 1, 1)), st.integers(45, 3650))
def test_the_horizon_keeps_the_days_asked_for_and_less_than_a_month_more(today, days):
    horizon = horizon_for(today, days)
    assert horizon.day == 1
    assert MAX_AGE.days < days <= (today - horizon).days < days + 31


async def test_retention_changes_no_total_and_breaks_no_cap_filter_or_late_postback(
    scene, stores, past, network, no_horizon_afterwards, system_settings
):
    horizon = datetime.combine(horizon_for(utc_now().date(), 3650), time(), UTC)
    old, kept = horizon - 2 * DAY, horizon + HOUR
    veteran, newcomer = browsers = await scene.subscribers(2)
    campaign = await scene.campaign(frequency_caps={"total": 4})
    await scene.launch(campaign)
    rate = {"model": "per_thousand_impressions", "amount": "2000", "effective_from": str(old.date())}
    await scene.post("/payout-rates", publisher_id=scene.publisher["id"], **rate)
    id = veteran.subscription_id
    past.profile.subscribed_at = int(old.timestamp())
    clicked, ignored = pushes = await past.pushes([id, id], old, campaign_id=campaign["id"])
    await past.pushes([id], kept, campaign_id=campaign["id"])
    await past.reports(pushes, "resolved", old)
    await past.reports(pushes, "impression", old)
    # A repeat, which must not begin to count when the first report goes.
    await past.reports([ignored], "impression", kept)
    await past.reports([clicked], "click", old)
    await insert(stores, "funnel_events", [FunnelEvent(str(uuid4()), "visit", old, past.profile)])
    await insert(stores, "custom_events", [CustomEvent(str(uuid4()), "read", old, id, past.profile)])
    await insert(stores, "subscriber_events", [SubscriberEvent(id, "subscribed", old, past.profile)])
    click_id = network.identity.click_id(clicked.launch, clicked.row)
    sale = RawRequest("GET", f"subid={click_id}&tid=1&status=sale&payout=5")
    await publish(stores, [postback_record(Received(network.id, new_postback_id(old + HOUR), sale))])
    await mark_stale(stores, [old.timestamp(), kept.timestamp()])
    await network.written()
    days = {"from": str(old.date()), "to": str(kept.date()), "timezone": "UTC"}

    async def figures():
        await refresh_stats(stores)
        cohorts = await scene.get("/cohorts", source_id=scene.source["id"], group_by="day", **days)
        await accrue(stores)
        [balance] = (await scene.get("/balances", publisher_id=scene.publisher["id"]))["items"]
        return await scene.report(group_by="day,campaign", **days), cohorts["rows"], balance["balance"]

    async def audience(event, at_least):
        history = [{"event": event, "campaign_ids": [campaign["id"]], "at_least": at_least}]
        return (await scene.post("/audiences/estimate", filters={"history": history}))["subscribers"]

    before = await figures()
    assert before[2] == "4.00"
    expected = {"sent": 3, "impressions": 2, "clicks": 1, "visits": 1, "custom_events": 1}
    assert (expected | {"revenue": "5.00", "publisher_earnings": "4.00"}).items() <= before[0][
        "totals"
    ].items()
    assert [row["revenue"] for row in before[1]] == ["5.00"]

    await system_settings(raw_event_days=3650)
    assert "removed" in await maintain(scene, "retention")
    assert await maintain(scene, "retention") == "Nothing to do."
    tables = ("push_attempts", "tracking_events", "funnel_events", "custom_events")
    expired = f"at < '{horizon:%F}'"
    assert [await past.stored(table, expired) for table in tables] == [0, 1, 0, 0]
    assert await figures() == before
    await run_job(scene, "aggregates", first_day=days["from"], last_day=days["to"])
    assert await figures() == before

    assert [await audience(*it) for it in (("sent", 4), ("sent", 5), ("shown", 2), ("shown", 3))] == [
        1,
        0,
        1,
        0,
    ]
    await scene.launch(campaign)
    assert push_counts(browsers) == [1, 2]
    late = await network.detail(await network.send(f"subid={click_id}&tid=2&status=sale&payout=7"))
    assert (late["attribution"], late["campaign_id"]) == ("click", campaign["id"])
    assert late["subscriber_id"] == id != newcomer.subscription_id


async def test_only_the_long_pushed_and_silent_are_retired_and_a_job_brings_them_back(
    scene, past, system_settings
):
    now = utc_now()
    assert (await scene.admin.patch("/settings", json={"retire_after_days": 7})).status_code == 422
    pushes = {"silent": 10, "hardly pushed": 9, "showing": 10, "visiting": 10}
    for name, number in pushes.items():
        [id] = await past.subscribers(1, now - (20 if name == "visiting" else 60) * DAY, name)
        made = await past.pushes([id] * number, now - 10 * DAY)
        await past.reports(made[:1], "impression", now - (44 if name == "showing" else 46) * DAY)
    all_active = await past.statuses()

    await system_settings(retire_after_days=45)
    await maintain(scene, "retirement")
    assert (await past.statuses()).keys() - all_active.keys() == {("silent", "retired")}
    own = {"source_id": [scene.source["id"]], "start": now.isoformat()}
    assert (await run_job(scene, "reactivation", status="retired", **own))["done"] == 1
    assert await past.statuses() == all_active


async def test_compaction_and_the_sweep_of_snapshots_remove_only_what_is_dead(scene, stores):
    number = (await scene.launch())["number"]
    unknown, table = 2**30 + number, f"versions_{uuid4().hex}"
    await execute(stores, f"INSERT INTO campaign_audience (launch) VALUES ({number}), ({unknown})", {})
    # With so low a limit, no merge happens by itself.
    await execute(
        stores,
        f"""CREATE TABLE {table} (key UInt8, day Date) ENGINE = ReplacingMergeTree(day) ORDER BY key
        SETTINGS max_bytes_to_merge_at_max_space_in_pool = 1""",
        {},
    )
    for day in ("2020-01-02", "2020-01-01"):
        await execute(stores, f"INSERT INTO {table} SELECT 1, '{day}'", {})
    try:
        await maintain(scene, "snapshots")
        await maintain(scene, "compaction")
        sql = f"SELECT launch FROM campaign_audience WHERE launch IN ({number}, {unknown})"
        assert await select(stores, tuple[int], sql, {}) == [(unknown,)]
        assert await select(stores, tuple[date], f"SELECT day FROM {table}", {}) == [(date(2020, 1, 2),)]
    finally:
        await execute(stores, f"DROP TABLE {table}", {})
        await execute(stores, f"ALTER TABLE campaign_audience DROP PARTITION {unknown}", {})
