"""Where a figure that depends on costs would be wrong, because some have not been imported."""

from collections.abc import Mapping
from datetime import date, datetime, timedelta
from uuid import UUID
from zoneinfo import ZoneInfo

from sqlalchemy import exists, or_
from sqlmodel import col, select
from sqlmodel.ext.asyncio.session import AsyncSession

from core.autopilot.deciding import Key
from core.autopilot.definition import Definition
from core.autopilot.tables import filters_of, groupings_of, key_in, report_rows
from core.autopilot.windows import Span, midnight
from core.costs.in_force import imported_days
from core.stores import Stores
from models.costs import Cost
from models.payouts import PayoutRate
from models.sources import Source

_DAY = timedelta(days=1)
_TRAFFIC = ("visits", "unique_subscribed")
_OF_SOURCES = ("source_id", "publisher_id")


async def cost_gaps(stores: Stores, session: AsyncSession, rule: Definition, span: Span) -> dict[Key, str]:
    """The reason, for each subject that has a gap. A subid has its source's."""
    gaps = await _gaps_of_sources(stores, session, rule, span)
    if not gaps or rule.level in ("source", "subid"):
        return {Key(id): reason for id, reason in gaps.items()}
    if rule.level == "account":
        return {Key(): min(gaps.values())}
    groupings = [*groupings_of(rule), "source"]
    rows = await report_rows(stores, session, span, groupings, ["sent", "revenue"], filters_of(rule))
    return {key_in(rule, row): gaps[row.source_id] for row in rows if row.source_id in gaps}


def describe_gap(source: str, day: date, stated: Mapping[date, datetime], span: Span) -> str:
    """`day` is on the span's clock. Of a day that the span ends in, only the part within it matters."""
    if day not in stated:
        return f"The costs of “{source}” for {day} have not been imported."
    if stated[day] < min(midnight(day + _DAY, ZoneInfo(str(span.start.tzinfo))), span.end):
        return f"The costs of “{source}” for {day} were imported before that day was over."
    return ""


async def _gaps_of_sources(
    stores: Stores, session: AsyncSession, rule: Definition, span: Span
) -> dict[UUID, str]:
    """Each source's days are those of the time zone that its costs come in."""
    filters = {name: values for name, values in filters_of(rule).items() if name in _OF_SOURCES}
    first, last, own = span.first_day - _DAY, span.last_day + _DAY, str(span.start.tzinfo)
    stated = await imported_days(session, first, last)
    near = select(Cost.source_id, Cost.timezone).where(col(Cost.in_force), col(Cost.day).between(first, last))
    zones = {(id, zone) for id, zone in await session.exec(near.distinct())}
    zoned = {id for id, _ in zones}
    free = {*rule.free_source_ids, *await _paid_by_rate_alone(session)}
    gaps: dict[UUID, str] = {}
    for zone in sorted({own, *(zone for _, zone in zones)}):
        local = Span(span.start.astimezone(ZoneInfo(zone)), span.end.astimezone(ZoneInfo(zone)))
        rows = await report_rows(stores, session, local, ["day", "source"], _TRAFFIC, filters)
        for row in sorted(rows, key=lambda it: it.day or date.min):
            id, had_traffic = row.source_id, any(getattr(row, name) for name in _TRAFFIC)
            if not (id and row.day and had_traffic) or id in free or id in gaps:
                continue
            reason = describe_gap(row.source_name or str(id), row.day, stated.get(id, {}), local)
            if reason and ((id, zone) in zones if id in zoned else zone == own):
                gaps[id] = reason
    return gaps


async def _paid_by_rate_alone(session: AsyncSession) -> list[UUID]:
    has_rate = exists().where(
        col(PayoutRate.publisher_id) == Source.publisher_id,
        or_(col(PayoutRate.source_id).is_(None), col(PayoutRate.source_id) == Source.id),
    )
    has_cost = exists().where(col(Cost.source_id) == Source.id, col(Cost.in_force))
    return list(await session.exec(select(Source.id).where(has_rate, ~has_cost)))
