"""Notes of what the aggregates have yet to take in. They commit with the change that they are about."""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import Literal
from uuid import uuid4

from sqlalchemy import delete, func, tuple_
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.ext.asyncio import AsyncConnection
from sqlmodel import col, select
from sqlmodel.ext.asyncio.session import AsyncSession

from core.reports.spans import QUARTER, midnight
from models.stale_buckets import RefreshMark, StaleBucket

# `costs` are to be copied and spread again, and `cost_shares` only spread. The last three have no moment.
Aggregate = Literal["wide_stats", "daily_stats", "costs", "cost_shares", "every_cost", "every_fact", "prices"]


async def costs_changed(session: AsyncSession, days: Iterable[date] | None = None) -> None:
    """Call this in the transaction that changes the costs of these days. None stands for every day."""
    if days is None:
        await add_marks(session, "every_cost", [0])
    else:
        await add_marks(session, "costs", map(midnight, days))


async def rates_changed(session: AsyncSession) -> None:
    """Call this in the transaction that changes publishers' rates, or the exchange rates."""
    await add_marks(session, "prices", [0])


async def mark_buckets(connection: AsyncConnection, times: Iterable[float]) -> None:
    if buckets := sorted({int(moment) // QUARTER * QUARTER for moment in times}):
        mark = uuid4()
        upsert = insert(StaleBucket).on_conflict_do_update(index_elements=["bucket"], set_={"mark": mark})
        await connection.execute(upsert, [{"bucket": bucket, "mark": mark} for bucket in buckets])


async def add_marks(session: AsyncSession, aggregate: Aggregate, moments: Iterable[int]) -> None:
    if rows := [{"moment": moment} for moment in sorted(set(moments))]:
        fresh = {"mark": uuid4(), "marked_at": func.now()}
        upsert = insert(RefreshMark).values(aggregate=aggregate, **fresh)
        upsert = upsert.on_conflict_do_update(index_elements=["aggregate", "moment"], set_=fresh)
        await (await session.connection()).execute(upsert, rows)


async def read_marks(session: AsyncSession, *aggregates: Aggregate) -> Sequence[RefreshMark]:
    """The latest moments first."""
    marks = select(RefreshMark).where(col(RefreshMark.aggregate).in_(aggregates))
    latest_first = marks.order_by(col(RefreshMark.moment).desc()).execution_options(populate_existing=True)
    return (await session.exec(latest_first)).all()


async def marked_moments(session: AsyncSession, *aggregates: Aggregate) -> dict[str, list[int]]:
    marks = select(RefreshMark.aggregate, RefreshMark.moment).where(
        col(RefreshMark.aggregate).in_(aggregates)
    )
    found = (await session.exec(marks)).all()
    return {name: [moment for aggregate, moment in found if aggregate == name] for name in aggregates}


async def clear_marks(session: AsyncSession, marks: Sequence[RefreshMark]) -> None:
    """One that has been set again since it was read stays, as does one that is being set."""
    if marks:
        key = (col(RefreshMark.aggregate), col(RefreshMark.moment))
        same = tuple_(*key, col(RefreshMark.mark)).in_([(it.aggregate, it.moment, it.mark) for it in marks])
        free = select(*key).where(same).with_for_update(skip_locked=True)
        await session.exec(delete(RefreshMark).where(tuple_(*key).in_(free)))
