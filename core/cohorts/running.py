"""Cohorts for screens, files and rules."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from decimal import Decimal
from typing import Any

from sqlmodel.ext.asyncio.session import AsyncSession

from core.cohorts.figures import CohortTotals, Sums, describe_day, follow, summarise
from core.cohorts.query import BY_DAY, CohortQuery, CohortRow, Cohorts, CohortSelection
from core.cohorts.statement import cohort_statement
from core.currencies.amounts import with_plain_amounts
from core.errors import TooLarge
from core.reports.vocabulary import GROUPINGS
from core.resources.csv_export import Batch
from core.resources.names import add_names
from core.stores import Stores, clickhouse
from models.base import utc_now

MAX_EXPORT_ROWS = 100_000
# A row takes a fraction of a millisecond, and other requests must not wait for thousands of them.
_ROWS_AT_A_STRETCH = 100


async def run_cohorts(stores: Stores, session: AsyncSession, query: CohortQuery) -> Cohorts:
    statement = await cohort_statement(stores, session, query, utc_now(), totals=True)
    sql = f"{statement.sql} LIMIT {query.limit} OFFSET {query.offset}"
    answer = await clickhouse.select_with_totals(stores, sql, statement.parameters)
    by_age, by_maturity = map(_by_day, answer.totals[-2:])
    return Cohorts(
        rows=[CohortRow(**row) for row in await _describe(session, query, answer.data)],
        totals=CohortTotals(**summarise(by_age, by_maturity, query.days)),
        curve=[describe_day(point) for point in follow(by_age, by_maturity)],
        total=answer.rows_before_limit_at_least,
        timezone=statement.zone,
    )


async def cohort_batches(stores: Stores, selection: CohortSelection) -> AsyncIterator[Batch]:
    async with stores.session() as session:
        statement = await cohort_statement(stores, session, selection, utc_now(), counted=True)
    sql = f"{statement.sql} LIMIT {MAX_EXPORT_ROWS}"
    async for values in clickhouse.select_batches(stores, list[Any], sql, statement.parameters):
        if (total := values[0][-1]) > MAX_EXPORT_ROWS:
            raise TooLarge(f"These are {total} cohorts, and an export holds {MAX_EXPORT_ROWS}. Narrow them.")
        async with stores.session() as session:
            rows = await _describe(session, selection, [row[:-1] for row in values])
        yield [_flattened(row, selection.days) for row in rows]


async def _describe(
    session: AsyncSession, selection: CohortSelection, values: Sequence[Sequence[Any]]
) -> list[dict[str, Any]]:
    keys, rows = [GROUPINGS[name].key for name in selection.group_by], []
    for number, (*own, by_age, by_maturity) in enumerate(values, 1):
        figures = summarise(_by_day(by_age), _by_day(by_maturity), selection.days)
        rows.append(dict(zip(keys, own, strict=True)) | figures)
        if number % _ROWS_AT_A_STRETCH == 0:
            await asyncio.sleep(0)
    await add_names(
        session, rows, **{name: model for name in selection.group_by if (model := GROUPINGS[name].model)}
    )
    return rows


def _by_day(arrays: Sequence[Sequence[Any]]) -> dict[int, Sums]:
    return {day: Sums._make(map(Decimal, sums)) for day, *sums in zip(*arrays, strict=True)}


def _flattened(row: dict[str, Any], days: Sequence[int]) -> dict[str, Any]:
    for day, reached in zip(days, row.pop("days"), strict=True):
        row.update({f"{name}_day_{day}": reached and getattr(reached, name) for name in BY_DAY})
    return with_plain_amounts(row)
