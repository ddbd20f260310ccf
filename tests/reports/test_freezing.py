"""Days whose facts have expired. They lie before every other test's."""

from datetime import date, timedelta

import pytest
from sqlalchemy import delete

from core.reports.facts import FACTS
from core.reports.freezing import blank_frozen_label, freeze_before, frozen_before
from core.reports.rollup import mark_stale, refresh_stats
from core.stores.clickhouse import execute, select
from models.base import utc_now
from models.stale_buckets import ReportFreeze
from tests.reports.world import moment


@pytest.fixture
async def thaw(stores):
    yield
    async with stores.postgres.begin() as connection:
        await connection.execute(delete(ReportFreeze))


async def test_frozen_days_keep_their_counts_and_still_take_conversions_costs_and_rates(world, stores, thaw):
    [creative] = (await world.scene.campaign())["creatives"]
    german, indian = world.person("DE", "a", token1="user-17"), world.person("IN", "b", "desktop")
    for at, person in (
        ("01T08:07", german),
        ("01T20:00", indian),
        ("01T21:00", indian),
        ("02T01:00", german),
    ):
        world.join(f"2001-02-{at}Z", person)
        world.send(f"2001-02-{at}Z", person, creative)
        world.track(f"2001-02-{at}Z", person, creative, "click")
    await world.spend("UTC", {"day": "2001-02-01", "amount": "9"})
    await world.settle()
    groupings = ("day", "subid", "hour,creative,token1,device")
    before = [await world.scene.report(group_by=it, timezone="Asia/Kolkata") for it in groupings]

    for _ in range(2):
        await freeze_before(stores, date(2001, 2, 2))
    for facts in FACTS:
        await execute(stores, f"DELETE FROM {facts.table} WHERE at < '2001-02-02'", {})
    await mark_stale(stores, range(int(moment("2001-02-01T00:00Z").timestamp()), 981_158_400, 900))
    await refresh_stats(stores)
    async with stores.session() as session:
        assert await frozen_before(session) == date(2001, 2, 2)
    assert [await world.scene.report(group_by=it, timezone="Asia/Kolkata") for it in groupings] == before

    world.convert("2001-02-01T09:00Z", german, creative, "20")
    # New York's day ends at 05:00, so this cost is spread over frozen subscribers and a kept one.
    await world.spend("America/New_York", {"day": "2001-02-01", "amount": "4"})
    await world.spend("UTC", {"day": "2001-02-01", "amount": "6"})
    await world.pay("per_click", "0.25", "2001-01-01")
    await world.settle()
    figures = "sent,revenue,cost,publisher_earnings"
    expected = [(2, "20.00", "4.00", "0.50"), (2, "0.00", "6.00", "0.50")]
    for group_by in ("country", "subid", "creative,subid,device"):
        assert list((await world.by(group_by, figures, sort="-revenue")).values()) == expected

    [(digest,)] = await select(stores, tuple[int], "SELECT sipHash64('user-17')", {})
    await blank_frozen_label(stores, "token1", digest)
    await refresh_stats(stores)
    assert await world.by("token1", "sent", to="2001-02-01", timezone="UTC") == {"": 3}

    with pytest.raises(ValueError, match="only when it is over"):
        await freeze_before(stores, utc_now().date() + timedelta(days=2))
