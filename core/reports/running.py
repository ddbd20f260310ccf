"""The one report query. Screens, exports and launch progress all come through here."""

from collections.abc import AsyncIterator
from datetime import date, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from sqlmodel.ext.asyncio.session import AsyncSession

from core.errors import TooLarge
from core.reports.query import Report, ReportQuery, ReportRow, ReportSelection
from core.reports.vocabulary import GROUPINGS, METRIC_SQL, Metrics
from core.resources.csv_export import Batch
from core.resources.names import add_names, look_up
from core.stores import Stores, clickhouse
from core.system.settings import read_settings
from models.launches import Launch

MAX_EXPORT_ROWS = 250_000
_EXPORT_BATCH_ROWS = 2000

Values = list[Any]


async def run_report(stores: Stores, session: AsyncSession, query: ReportQuery) -> Report:
    zone = query.timezone or (await read_settings(session)).default_timezone
    values, totals, total = await _fetch(stores, session, query, zone, query.limit, query.offset)
    rows = [ReportRow(**row) for row in await _describe(session, query, zone, values)]
    return Report(rows=rows, totals=totals, total=total, timezone=zone)


async def report_batches(stores: Stores, selection: ReportSelection) -> AsyncIterator[Batch]:
    async with stores.session() as session:
        zone = selection.timezone or (await read_settings(session)).default_timezone
        values, _, total = await _fetch(stores, session, selection, zone, MAX_EXPORT_ROWS, 0)
        if total > MAX_EXPORT_ROWS:
            raise TooLarge(f"This report has {total} rows and an export holds {MAX_EXPORT_ROWS}. Narrow it.")
        for start in range(0, len(values), _EXPORT_BATCH_ROWS):
            yield await _describe(session, selection, zone, values[start : start + _EXPORT_BATCH_ROWS])


async def _fetch(
    stores: Stores, session: AsyncSession, selection: ReportSelection, zone: str, limit: int, offset: int
) -> tuple[list[Values], Metrics, int]:
    """Rows and totals come from one statement, so that a refresh cannot fall between them."""
    condition, parameters = await _condition(session, selection, zone)
    keys = [f"{GROUPINGS[name].sql} AS by_{name}" for name in selection.group_by] or ["1 AS by_all"]
    aliases = [f"by_{name}" for name in selection.group_by] or ["by_all"]
    metrics = [f"{METRIC_SQL[name]} AS metric_{name}" for name in Metrics.model_fields]
    sql = f"""
        SELECT {", ".join(keys + metrics)} FROM stats WHERE {condition}
        GROUP BY {", ".join(aliases)} WITH TOTALS
        ORDER BY {", ".join(_order(selection) + aliases)} LIMIT {limit} OFFSET {offset}
    """
    answer = await clickhouse.select_with_totals(stores, sql, parameters | {"timezone": zone})
    totals = Metrics(**dict(zip(Metrics.model_fields, answer.totals[len(keys) :], strict=True)))
    rows = answer.data if selection.group_by else [row[1:] for row in answer.data]
    return rows, totals, answer.rows_before_limit_at_least


def _order(selection: ReportSelection) -> list[str]:
    if name := selection.sort.removeprefix("-"):
        alias = f"metric_{name}" if name in Metrics.model_fields else f"by_{name}"
        return [f"{alias} DESC" if selection.sort.startswith("-") else alias]
    in_time = [f"by_{name}" for name in selection.group_by if name in ("day", "hour")]
    return [*in_time, "metric_sent DESC", "metric_subscribed DESC"]


async def _condition(
    session: AsyncSession, selection: ReportSelection, zone: str
) -> tuple[str, dict[str, Any]]:
    clauses = ["bucket >= toDateTime({start:UInt32})", "bucket < toDateTime({end:UInt32})"]
    parameters: dict[str, Any] = {
        "start": _midnight(selection.first_day, zone) if selection.first_day else 0,
        "end": _midnight(selection.last_day + timedelta(days=1), zone) if selection.last_day else 2**32 - 1,
    }
    if selection.before:
        parameters["end"] = max(0, min(parameters["end"], int(selection.before.timestamp())))
    for grouping in GROUPINGS.values():
        if wanted := getattr(selection, grouping.key, None):
            kind = "UUID" if grouping.model else "String"
            clauses.append(f"stats.{grouping.key} IN {{{grouping.key}:Array({kind})}}")
            parameters[grouping.key] = wanted
    if selection.launch_id:
        numbers = await look_up(session, Launch, "id", "number", selection.launch_id)
        clauses.append("launch IN {launches:Array(UInt32)}")
        parameters["launches"] = list(numbers.values())
    return " AND ".join(clauses), parameters


def _midnight(day: date, zone: str) -> int:
    return int(datetime.combine(day, time(), ZoneInfo(zone)).timestamp())


async def _describe(
    session: AsyncSession, selection: ReportSelection, zone: str, values: list[Values]
) -> list[dict[str, Any]]:
    """Rows by key, with names beside the ids."""
    keys = [*(GROUPINGS[name].key for name in selection.group_by), *Metrics.model_fields]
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
