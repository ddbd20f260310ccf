"""The one SQL builder: a part for each table that holds some of the answer, and the metrics over them all."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sqlmodel.ext.asyncio.session import AsyncSession

from core.reports.cost_part import COST_COUNTERS, cost_part
from core.reports.coverage import read_coverage
from core.reports.facts import (
    CONVERSIONS,
    CONVERSIONS_BY_CLICK,
    EARNINGS,
    NO_ID,
    POSTBACKS,
    SUBSCRIBERS,
    Facts,
)
from core.reports.periods import asked_for, just_before
from core.reports.prices import with_earnings
from core.reports.query import ReportSelection
from core.reports.question import Question
from core.reports.spans import in_sql
from core.reports.summaries import Coverage
from core.reports.vocabulary import GROUPINGS, counters_of, metric_sql
from core.resources.names import look_up
from core.system.settings import read_settings
from models.base import utc_now
from models.launches import Launch

_ACTIVE = "active_subscribers"
_EARLIER = "sumIf(sum_{}, earlier)"


@dataclass(frozen=True)
class Statement:
    """Its columns are a row's keys, then the metrics, then any `previous_*`. Parameters are `report_*`."""

    sql: str
    parameters: dict[str, Any]
    zone: str


async def report_statement(
    session: AsyncSession, selection: ReportSelection, totals: bool = False, coverage: Coverage | None = None
) -> Statement:
    """Has no order and no limit, so that it can be a subquery. `coverage` says which aggregates to read."""
    zone = selection.timezone or (await read_settings(session)).default_timezone
    coverage = coverage or await read_coverage(session)
    filters, counters = await _filters(session, selection), counters_of(selection.computed)
    question = Question(selection.group_by, filters, counters, zone, asked_for(selection, zone))
    conversions = CONVERSIONS_BY_CLICK if selection.revenue_date == "click" else CONVERSIONS
    parts = [*_parts(question, coverage, conversions)]
    if selection.compare:
        earlier = replace(question, stretch=just_before(selection, zone, utc_now()), earlier=True)
        parts += _parts(earlier, coverage, conversions)
    # Being active now has no time, and belongs to no campaign.
    counts_active = not question.times and question.dimensions <= SUBSCRIBERS.dimensions.keys()
    if _ACTIVE in counters and counts_active:
        parts.append(_part(question, SUBSCRIBERS, "true"))

    sum_of = "sumIf(sum_{}, NOT earlier)" if selection.compare else "sum(sum_{})"
    columns = [f"{_shown(name)} AS {GROUPINGS[name].key}" for name in selection.group_by]
    for name in selection.computed:
        columns.append(
            f"{'NULL' if name == _ACTIVE and not counts_active else metric_sql(name, sum_of)} AS {name}"
        )
    columns += (f"{metric_sql(name, _EARLIER)} AS previous_{name}" for name in selection.compared)
    sums = [it.format(name) for it in (sum_of, _EARLIER)[: 1 + selection.compare] for name in counters]
    parts = parts or [_part(question, CONVERSIONS, "false")]
    sql = f"""
        SELECT {", ".join(columns)} FROM ({" UNION ALL ".join(parts)})
        GROUP BY {", ".join([*(GROUPINGS[name].key for name in selection.group_by)] or ["isNull(earlier)"])}
        {"WITH TOTALS" if totals else ""} HAVING {" OR ".join(f"{it} != 0" for it in sums)}
    """
    return Statement(sql, question.parameters, zone)


async def _filters(session: AsyncSession, selection: ReportSelection) -> dict[str, Sequence[Any]]:
    keyed = (it for it in GROUPINGS.values() if it.dimension == it.key)
    filters = {it.key: wanted for it in keyed if (wanted := getattr(selection, it.key))}
    if selection.launch_id:
        numbers = await look_up(session, Launch, "id", "number", selection.launch_id)
        filters["launch"] = list(numbers.values())
    return filters


def _parts(question: Question, coverage: Coverage, conversions: Facts) -> Iterator[str]:
    if not (spans := question.stretch.spans):
        return
    wanted = set(question.counters)
    # No fact in the aggregates has a postback config, so they need no column for it.
    readings = coverage.cheapest(spans, question.dimensions - {"postback_config_id"}, question.grain)
    for facts, own_spans in (*readings, (conversions, spans), (POSTBACKS, spans)):
        priced = coverage.has_rates and EARNINGS in wanted and facts.needs_prices
        if priced or not wanted.isdisjoint(facts.counters):
            yield _part(question, facts, in_sql(facts.moment, own_spans), priced)
    if coverage.has_costs and not wanted.isdisjoint(COST_COUNTERS):
        yield cost_part(question)


def _part(question: Question, facts: Facts, in_time: str, priced: bool = False) -> str:
    by = [f"by_{name}" for name in question.group_by]
    if priced:
        facts, by = with_earnings(facts), [*by, "price_number"]
    return f"""
        SELECT {", ".join([*question.keys(facts.value_of, facts.moment), *question.sums(facts.counters)])}
        FROM {facts.rows} WHERE {in_time} AND {facts.condition} AND {question.matches(facts.value_of)}
        {f"GROUP BY {', '.join(by)}" if by else ""}
    """


def _shown(name: str) -> str:
    nothing = "0" if name == "launch" else NO_ID if GROUPINGS[name].model else None
    return f"nullIf(by_{name}, {nothing})" if nothing else f"by_{name}"
