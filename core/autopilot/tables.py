"""A rule's figures from the report query and the cohort query."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from sqlmodel.ext.asyncio.session import AsyncSession

from core.autopilot.deciding import Key
from core.autopilot.definition import Definition
from core.autopilot.leavers import count_leavers
from core.autopilot.measures import LEAVING_RATE, as_decimal
from core.autopilot.windows import Span
from core.cohorts.query import CohortQuery
from core.cohorts.running import run_cohorts
from core.errors import TooLarge
from core.reports.query import ReportQuery, ReportRow
from core.reports.running import run_report
from core.stores import Stores

MAX_ROWS = 50_000

_FILTER_OF_SCOPE = {"subids": "subid", "countries": "country"}

Values = Mapping[str, Decimal | None]


@dataclass(frozen=True)
class Table:
    """One window's figures. With `missing`, it has none that can be trusted."""

    rows: Mapping[Key, Values] = field(default_factory=dict)
    missing: str = ""


async def report_table(
    stores: Stores, session: AsyncSession, rule: Definition, span: Span, metrics: Collection[str]
) -> Table:
    asked = sorted({"impressions" if name == LEAVING_RATE else name for name in metrics})
    rows = await report_rows(stores, session, span, groupings_of(rule), asked, filters_of(rule))
    table = {key_in(rule, row): {name: as_decimal(getattr(row, name)) for name in asked} for row in rows}
    if LEAVING_RATE in metrics:
        left = await count_leavers(stores, f"{rule.level}_id", span, filters_of(rule))
        for key, values in table.items():
            shown = values["impressions"]
            values[LEAVING_RATE] = as_decimal(left.get(key.id, 0) / int(shown)) if key.id and shown else None
    return Table(table)


async def cohort_table(
    stores: Stores, session: AsyncSession, rule: Definition, span: Span, day: int, metrics: Collection[str]
) -> Table:
    days = {"first_day": span.first_day, "last_day": span.last_day, "timezone": str(span.start.tzinfo)}
    query = CohortQuery.model_validate(
        {**days, "group_by": groupings_of(rule), "days": [day], **filters_of(rule)}
    )
    cohorts = await run_cohorts(stores, session, query.model_copy(update={"limit": MAX_ROWS}))
    _require_all(cohorts.total)
    return Table(
        {
            key_in(rule, row): {
                it: as_decimal(getattr(reached, it.removeprefix("cohort_"))) for it in metrics
            }
            for row in cohorts.rows
            if (reached := row.days[0]) and not reached.running
        }
    )


async def report_rows(
    stores: Stores,
    session: AsyncSession,
    span: Span,
    group_by: Sequence[str],
    metrics: Sequence[str],
    filters: Mapping[str, Any],
) -> list[ReportRow]:
    period = {"start": span.start, "end": span.end, "timezone": str(span.start.tzinfo)}
    query = ReportQuery.model_validate({**period, "group_by": group_by, "metrics": metrics, **filters})
    # In one statement: between pages a row could slip through, and would then read as zeros.
    report = await run_report(stores, session, query.model_copy(update={"limit": MAX_ROWS}))
    _require_all(report.total)
    return report.rows


def groupings_of(rule: Definition) -> list[str]:
    return {"account": [], "subid": ["source", "subid"]}.get(rule.level, [rule.level])


def filters_of(rule: Definition) -> dict[str, Any]:
    return {_FILTER_OF_SCOPE.get(name, name[:-1]): values for name, values in rule.scope if values}


def key_in(rule: Definition, row: Any) -> Key:
    if rule.level == "subid":
        return Key(row.source_id, row.subid or "")
    return Key() if rule.level == "account" else Key(getattr(row, f"{rule.level}_id"))


def _require_all(total: int) -> None:
    if total > MAX_ROWS:
        raise TooLarge(
            f"A rule judges up to {MAX_ROWS:,} rows, and this one has {total:,}. Narrow its scope."
        )
