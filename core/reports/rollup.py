"""Keeping `stats` equal to the facts. Records arrive twice, so it is recomputed and never incremented."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from itertools import groupby
from uuid import uuid4

from sqlalchemy import delete, tuple_
from sqlalchemy.dialects.postgresql import insert
from sqlmodel import col, select

from core.reports.facts import FACTS, Facts
from core.resources.context import Context
from core.stores import Stores, clickhouse
from models.stale_buckets import StaleBucket

# Every time zone's days and hours begin on a quarter hour.
BUCKET_SECONDS = 900

_NO_ID = "defaultValueOfTypeName('UUID')"
_STAGING = "SELECT name FROM system.tables WHERE database = currentDatabase() AND name LIKE 'stats_staging%'"


async def mark_stale(stores: Stores, times: Iterable[float]) -> None:
    """Call this after storing facts, with their Unix times, and before committing their offsets."""
    if buckets := sorted({int(moment) // BUCKET_SECONDS * BUCKET_SECONDS for moment in times}):
        mark = uuid4()
        upsert = insert(StaleBucket).on_conflict_do_update(index_elements=["bucket"], set_={"mark": mark})
        async with stores.postgres.begin() as connection:
            await connection.execute(upsert, [{"bucket": bucket, "mark": mark} for bucket in buckets])


async def refresh_stats(stores: Stores) -> None:
    """On return, `stats` counts every fact that was marked before the call."""
    async with stores.session() as session, session.begin():
        await Context(session, stores.settings).take_turn("refreshing stats")
        stale = (await session.exec(select(StaleBucket.bucket, StaleBucket.mark).order_by("bucket"))).all()
        if not stale:
            return
        for (abandoned,) in await clickhouse.select(stores, tuple[str], _STAGING, {}):
            await clickhouse.execute(stores, f"DROP TABLE IF EXISTS {abandoned} SYNC", {})
        # A name of its own, in case a refresh that was killed still has a statement running.
        staging = f"stats_staging_{uuid4().hex}"
        await clickhouse.execute(stores, f"CREATE TABLE {staging} AS stats", {})
        for day, marks in groupby(stale, lambda mark: datetime.fromtimestamp(mark[0], UTC).date()):
            await _swap_day(stores, staging, day.isoformat(), [bucket for bucket, _ in marks])
        await clickhouse.execute(stores, f"DROP TABLE {staging} SYNC", {})
        # A writer locks its marks in this order too.
        counted = select(StaleBucket.bucket).where(
            tuple_(col(StaleBucket.bucket), col(StaleBucket.mark)).in_(stale)
        )
        locked = counted.order_by("bucket").with_for_update()
        await session.exec(delete(StaleBucket).where(col(StaleBucket.bucket).in_(locked)))


async def _swap_day(stores: Stores, staging: str, day: str, buckets: Sequence[int]) -> None:
    parameters = {"day": day, "buckets": buckets, "first": buckets[0], "end": buckets[-1] + BUCKET_SECONDS}
    dimensions = list(dict.fromkeys(name for facts in FACTS for name in facts.dimensions))
    counters = [name for facts in FACTS for name in facts.counters]
    columns = ", ".join(["bucket", *dimensions, *counters])
    kept = f"""
        SELECT {columns} FROM stats
        WHERE toDate(bucket) = {{day:Date}} AND toUInt32(bucket) NOT IN {{buckets:Array(UInt32)}}
    """
    parts = " UNION ALL ".join([kept, *(_count(facts, dimensions, counters) for facts in FACTS)])
    await clickhouse.execute(stores, f"INSERT INTO {staging} ({columns}) {parts}", parameters)
    has_rows = f"SELECT 1 FROM {staging} WHERE toDate(bucket) = {{day:Date}} LIMIT 1"
    # ClickHouse refuses to replace a partition with an empty one.
    if await clickhouse.select(stores, tuple[int], has_rows, {"day": day}):
        await clickhouse.execute(stores, f"ALTER TABLE stats REPLACE PARTITION '{day}' FROM {staging}", {})
    else:
        await clickhouse.execute(stores, f"ALTER TABLE stats DROP PARTITION '{day}'", {})


def _count(facts: Facts, dimensions: Sequence[str], counters: Sequence[str]) -> str:
    blanks = {"launch": "0", "campaign_id": _NO_ID, "creative_id": _NO_ID, "postback_config_id": _NO_ID}
    keys = ", ".join(facts.dimensions.get(name) or blanks.get(name, "''") for name in dimensions)
    return f"""
        SELECT toStartOfFifteenMinutes(toDateTime(at)) AS quarter, {keys},
            {", ".join(facts.counters.get(name, "0") for name in counters)}
        FROM {facts.table} FINAL
        WHERE at >= toDateTime({{first:UInt32}}) AND at < toDateTime({{end:UInt32}})
            AND toUInt32(quarter) IN {{buckets:Array(UInt32)}} AND {facts.condition}
        GROUP BY quarter, {", ".join(facts.dimensions.values())}
    """
