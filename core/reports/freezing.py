"""Keeping old days' figures when their facts expire."""

from datetime import date, timedelta

from sqlmodel.ext.asyncio.session import AsyncSession

from core.cohorts.activity import keep_activity
from core.reports.counting import moments_with_facts, store_sums, sums
from core.reports.coverage import frozen_before, read_coverage
from core.reports.facts import FROZEN, OF_SOURCE, STORED
from core.reports.marks import mark_buckets
from core.reports.rollup import REFRESHING, SETTLING, mark_stale, turn
from core.reports.spans import DAY, QUARTER, day_of, midnight
from core.reports.swapping import partitions_of, swapping
from core.resources.context import Context
from core.stores import Stores
from core.stores.clickhouse import execute, select
from models.base import utc_now
from models.stale_buckets import ReportFreeze

__all__ = ["blank_frozen_label", "freeze_before", "frozen_before"]

_EVERYTHING = {"everything": tuple(name for name in STORED if name not in OF_SOURCE)}


async def freeze_before(stores: Stores, day: date) -> None:
    """On return, reports no longer need the facts from before this day of UTC, conversions apart.

    Facts that arrive later for those days are not counted. A call that was broken off can be repeated.
    """
    if day > utc_now().date():
        raise ValueError("A day can be frozen only when it is over.")
    async with stores.session() as session:
        coverage = await read_coverage(session)
    if coverage.frozen_until >= midnight(day):
        return
    for start in await moments_with_facts(stores, coverage, (coverage.frozen_until, midnight(day)), DAY):
        async with turn(stores, SETTLING) as session:
            await _freeze_day(stores, session, start)
    async with turn(stores, SETTLING) as session:
        await _advance(stores, session, day)


async def blank_frozen_label(stores: Stores, name: str, digest: int) -> None:
    """For an erasure. `digest` is the value's `sipHash64`, since ClickHouse keeps the text of a mutation."""
    holding = f"WHERE sipHash64(toString({name})) = {digest:d}"
    found = f"SELECT DISTINCT toUInt32(at) FROM {FROZEN.table} {holding}"
    if times := [at for (at,) in await select(stores, tuple[int], found, {})]:
        async with turn(stores, REFRESHING):
            # Stored before the change, to outlast a crash. No refresh can take them until it is made.
            await mark_stale(stores, times)
            blanking = f"ALTER TABLE {FROZEN.table} UPDATE {name} = '' {holding} SETTINGS mutations_sync = 2"
            await execute(stores, blanking, {})


async def _freeze_day(stores: Stores, session: AsyncSession, start: int) -> None:
    coverage = await read_coverage(session)
    if start < coverage.frozen_until:
        return
    async with swapping(stores, FROZEN.table, partitions_of([day_of(start)])) as staging:
        readings = coverage.facts([(start, start + DAY)])
        await store_sums(stores, staging, (sums(it, _EVERYTHING, QUARTER, priced=False) for it in readings))
    await keep_activity(stores, [(start, start + DAY)])
    await _advance(stores, session, day_of(start) + timedelta(days=1))
    # The summaries may have taken in a fact that came after the copy.
    await mark_buckets(await session.connection(), range(start, start + DAY, QUARTER))


async def _advance(stores: Stores, session: AsyncSession, day: date) -> None:
    # No refresh may still be reading facts that are about to expire.
    await Context(session, stores.settings).take_turn(REFRESHING)
    if day > (await frozen_before(session) or date.min):
        session.add(ReportFreeze(before=day))
