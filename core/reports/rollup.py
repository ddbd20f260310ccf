"""Keeping the aggregates equal to the facts. Records arrive twice, so they are recomputed, never incremented.

Each step takes the latest days that are marked before a moment, in one PostgreSQL transaction, and returns
the moment to go on from, or None when nothing is left.
"""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from contextlib import asynccontextmanager
from datetime import timedelta
from functools import partial
from typing import Literal

from sqlalchemy import delete, exists, func, tuple_
from sqlmodel import col, select
from sqlmodel.ext.asyncio.session import AsyncSession

from core.reports.counting import days_per_lot, moments_with_facts, recount
from core.reports.coverage import read_coverage
from core.reports.marks import Aggregate, add_marks, clear_marks, mark_buckets, read_marks
from core.reports.prices import copy_prices
from core.reports.spans import (
    DAY,
    END_OF_TIME,
    QUARTER,
    day_of,
    midnight,
)
from core.reports.spreading import copy_costs, days_with_costs, spread_costs
from core.reports.summaries import DAILY, LIVE, WIDE, Tier
from core.resources.context import Context
from core.stores import Stores
from models.costs import Cost
from models.stale_buckets import RefreshMark, StaleBucket

BUCKET_SECONDS = QUARTER
# Whoever needs both takes them in this order.
SETTLING, REFRESHING = "settling stats", "refreshing stats"

Step = Callable[[Stores, int], Awaitable[int | None]]

_URGENT: tuple[Aggregate, ...] = ("costs", "cost_shares", "every_cost", "every_fact", "prices")
# The wide and daily summaries wait this long for stragglers, so that they are seldom made twice.
_QUIET = timedelta(seconds=60)
_LOTS_PER_ROUND = 3


async def mark_stale(stores: Stores, times: Iterable[float]) -> None:
    """Call this after storing facts, with their Unix times, and before committing their offsets."""
    if moments := list(times):
        async with stores.postgres.begin() as connection:
            await mark_buckets(connection, moments)


async def refresh_stats(stores: Stores) -> None:
    """On return, every aggregate has taken in what was marked before the call."""
    await refresh_reports(stores)
    await settle(stores, quiet=None)


async def refresh_reports(stores: Stores) -> None:
    """On return, reports count what was marked before the call."""
    await refresh_round(stores, lots=None)


async def refresh_round(
    stores: Stores, lots: int | None = _LOTS_PER_ROUND
) -> Literal["idle", "done", "behind"]:
    """Stops after some lots, so that the latest figures stay fresh while a long backlog is worked off."""
    async with stores.session() as session:
        # Marks stay until their refresh commits, so having none means that none is running.
        urgent = exists().where(col(RefreshMark.aggregate).in_(_URGENT))
        stale, other = (await session.exec(select(exists(select(StaleBucket.bucket)), urgent))).one()
    if not (stale or other):
        return "idle"
    if other:
        await _mark_consequences(stores)
    left = [await _work_off(stores, step, lots) for step in (_refresh_buckets, _refresh_costs)]
    return "behind" if any(left) else "done"


async def settle(stores: Stores, quiet: timedelta | None = _QUIET) -> None:
    """Makes reports faster and no different: until this is done, they read the facts in its place."""
    for tier in (WIDE, DAILY):
        await _work_off(stores, partial(_settle_tier, tier, quiet), None)


@asynccontextmanager
async def turn(stores: Stores, name: str) -> AsyncIterator[AsyncSession]:
    async with stores.session() as session, session.begin():
        await Context(session, stores.settings).take_turn(name)
        yield session


async def _work_off(stores: Stores, step: Step, lots: int | None) -> bool:
    before: int | None = END_OF_TIME
    done = 0
    while before is not None and done != lots:
        before, done = await step(stores, before), done + 1
    return before is not None


async def _lot_start(stores: Stores, moments: Sequence[int]) -> tuple[int, int | None]:
    """Where the latest lot of days begins, and that again if moments are left before it."""
    days = sorted({moment - moment % DAY for moment in moments})
    start = days[-await days_per_lot(stores, len(days)) :][0]
    return start, start if start > days[0] else None


async def _mark_consequences(stores: Stores) -> None:
    async with turn(stores, REFRESHING) as session:
        marks = await read_marks(session, "every_cost", "every_fact", "prices")
        changed, stale = {mark.aggregate for mark in marks}, list[int]()
        if "prices" in changed:
            stale += await copy_prices(stores, session)
        if "every_fact" in changed:
            stale += await moments_with_facts(stores, await read_coverage(session))
        if "every_cost" in changed:
            stated = await session.exec(select(col(Cost.day)).distinct())
            await add_marks(session, "costs", map(midnight, [*stated, *await days_with_costs(stores)]))
        await mark_buckets(await session.connection(), stale)
        await clear_marks(session, marks)


async def _refresh_buckets(stores: Stores, before: int) -> int | None:
    async with turn(stores, REFRESHING) as session:
        waiting = select(StaleBucket.bucket, StaleBucket.mark).where(StaleBucket.bucket < before)
        if not (stale := (await session.exec(waiting)).all()):
            return None
        start, rest = await _lot_start(stores, [bucket for bucket, _ in stale])
        stale = [it for it in stale if it[0] >= start]
        buckets = [bucket for bucket, _ in stale]
        spans = await recount(stores, session, LIVE, buckets)
        await add_marks(session, "cost_shares", map(midnight, await days_with_costs(stores, spans)))
        await add_marks(session, "daily_stats", (bucket - bucket % DAY for bucket in buckets))
        await add_marks(session, "wide_stats", buckets)
        # A writer locks its marks in this order too.
        counted = select(StaleBucket.bucket).where(
            tuple_(col(StaleBucket.bucket), col(StaleBucket.mark)).in_(stale)
        )
        locked = counted.order_by("bucket").with_for_update()
        await session.exec(delete(StaleBucket).where(col(StaleBucket.bucket).in_(locked)))
        return rest


async def _refresh_costs(stores: Stores, before: int) -> int | None:
    async with turn(stores, REFRESHING) as session:
        marks = [it for it in await read_marks(session, "costs", "cost_shares") if it.moment < before]
        if not marks:
            return None
        start, rest = await _lot_start(stores, [mark.moment for mark in marks])
        marks = [mark for mark in marks if mark.moment >= start]
        if restated := [day_of(mark.moment) for mark in marks if mark.aggregate == "costs"]:
            await copy_costs(stores, session, restated)
        await spread_costs(stores, await read_coverage(session), sorted({day_of(it.moment) for it in marks}))
        await clear_marks(session, marks)
        return rest


async def _settle_tier(tier: Tier, quiet: timedelta | None, stores: Stores, before: int) -> int | None:
    async with turn(stores, SETTLING) as session:
        now = (await session.exec(select(func.now()))).one()
        both = await read_marks(session, "wide_stats", "daily_stats")
        marks = [mark for mark in both if mark.aggregate == tier.table and mark.moment < before]
        if quiet is not None or tier is DAILY:
            marks = [mark for mark in marks if mark.moment + tier.grain <= now.timestamp()]
        if quiet is not None:
            marks = [mark for mark in marks if mark.marked_at <= now - quiet]
        if not marks:
            return None
        start, rest = await _lot_start(stores, [mark.moment for mark in marks])
        marks = [mark for mark in marks if mark.moment >= start]
        await recount(stores, session, tier, [mark.moment for mark in marks])
        await clear_marks(session, marks)
        return rest
