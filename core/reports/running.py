"""The one report query. Screens, exports, rules and launch progress all come through here."""

from collections.abc import AsyncIterator, Sequence
from datetime import datetime
from decimal import Decimal
from typing import Any, TypeVar
from zoneinfo import ZoneInfo

from sqlmodel.ext.asyncio.session import AsyncSession

from core.currencies.amounts import plain
from core.errors import TooLarge
from core.reports.query import Report, ReportExport, ReportQuery, ReportRow, ReportSelection
from core.reports.statement import report_statement
from core.reports.summaries import Coverage
from core.reports.vocabulary import GROUPINGS, MONEY, NO_ACTIVITY, Metrics, ReportMetrics
from core.resources.csv_export import Batch
from core.resources.names import add_names, look_up
from core.stores import Stores, clickhouse
from models.launches import Launch

__all__ = ["report_batches", "report_statement", "run_report"]

MAX_EXPORT_ROWS = 1_000_000

M = TypeVar("M", bound=Metrics)


async def run_report(
    stores: Stores, session: AsyncSession, query: ReportQuery, coverage: Coverage | None = None
) -> Report:
    """A metric that `query.metrics` leaves out is missing from the answer, and reading it is an error."""
    # Rows and totals come from one statement, so that a refresh cannot fall between them.
    statement = await report_statement(session, query, totals=True, coverage=coverage)
    sql = f"{statement.sql} ORDER BY {_order(query)} LIMIT {query.limit} OFFSET {query.offset}"
    answer = await clickhouse.select_with_totals(stores, sql, statement.parameters)
    totals = dict(zip(_names(query), answer.totals, strict=True))
    rows = await _describe(session, query, statement.zone, answer.data)
    absent = NO_ACTIVITY.keys() - query.computed

    def previous(figures: dict[str, Any]) -> Metrics:
        return _only(Metrics, {name: figures[f"previous_{name}"] for name in query.compared}, absent)

    report = Report(
        rows=[
            _only(ReportRow, row | {"previous": previous(row)} if query.compare else row, absent)
            for row in rows
        ],
        totals=_only(ReportMetrics, {name: totals[name] for name in query.computed}, absent),
        total=answer.rows_before_limit_at_least,
        timezone=statement.zone,
    )
    if query.compare:
        report.previous_totals = previous(totals)
    return report


async def report_batches(stores: Stores, export: ReportExport) -> AsyncIterator[Batch]:
    selection = export.narrowed()
    async with stores.session() as session:
        statement = await report_statement(session, selection)
    sql = f"""
        SELECT *, count() OVER () FROM ({statement.sql})
        ORDER BY {_order(selection)} LIMIT {MAX_EXPORT_ROWS}
    """
    amounts = [name for name in _names(selection) if name.removeprefix("previous_") in MONEY]
    async for values in clickhouse.select_batches(stores, list[Any], sql, statement.parameters):
        if (total := values[0][-1]) > MAX_EXPORT_ROWS:
            raise TooLarge(f"This report has {total} rows and an export holds {MAX_EXPORT_ROWS}. Narrow it.")
        # A slow download must not hold a connection to PostgreSQL.
        async with stores.session() as session:
            rows = await _describe(session, selection, statement.zone, [row[:-1] for row in values])
        for row in rows:
            row.update(
                {name: Decimal(plain(Decimal(row[name]))) for name in amounts if row[name] is not None}
            )
        yield rows


def _names(selection: ReportSelection) -> list[str]:
    keys = [GROUPINGS[name].key for name in selection.group_by]
    return [*keys, *selection.computed, *(f"previous_{name}" for name in selection.compared)]


def _order(selection: ReportSelection) -> str:
    keys = [GROUPINGS[name].key for name in selection.group_by]
    if name := selection.sort.removeprefix("-"):
        column = GROUPINGS[name].key if name in GROUPINGS else name
        return ", ".join([f"{column} DESC" if selection.sort.startswith("-") else column, *keys])
    in_time = [name for name in selection.group_by if not GROUPINGS[name].dimension]
    largest = selection.metrics[:1] or ["sent", "subscribed"]
    return ", ".join([*in_time, *(f"{name} DESC" for name in largest), *keys])


def _only(model: type[M], values: dict[str, Any], absent: set[str]) -> M:
    """Without the absent metrics, so that nobody takes one that was not worked out for zero."""
    figures = model.model_validate(NO_ACTIVITY | values if absent else values)
    for name in absent:
        del figures.__dict__[name]
    figures.model_fields_set.difference_update(absent)
    return figures


async def _describe(
    session: AsyncSession, selection: ReportSelection, zone: str, values: Sequence[Sequence[Any]]
) -> list[dict[str, Any]]:
    """Rows by key, with names beside the ids."""
    keys = _names(selection)
    rows = [dict(zip(keys, row, strict=True)) for row in values]
    for name in selection.group_by:
        if model := GROUPINGS[name].model:
            await add_names(session, rows, **{name: model})
        elif name == "launch":
            numbers = [row.pop("launch_number") for row in rows]
            ids = await look_up(session, Launch, "number", "id", numbers)
            for row, number in zip(rows, numbers, strict=True):
                row.update(launch_id=ids.get(number), launch_name=number and f"#{number}")
        elif name == "hour":
            for row in rows:
                row["hour"] = datetime.fromtimestamp(row["hour"], ZoneInfo(zone))
    return rows
