"""The SQL of cohorts. Subscribers and their cost come from the report query, and the rest from its facts."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from zoneinfo import ZoneInfo

from sqlmodel.ext.asyncio.session import AsyncSession

from core.cohorts.activity import EXPIRING, KEPT, kept_spans, paid_for
from core.cohorts.figures import LAST_DAY, Sums
from core.cohorts.query import CohortFilters, CohortSelection
from core.reports.coverage import read_coverage
from core.reports.facts import CONVERSIONS, FACTS, PRICED, Facts
from core.reports.periods import asked_for
from core.reports.prices import with_earnings
from core.reports.query import ReportSelection
from core.reports.question import Question
from core.reports.spans import END_OF_TIME, Span, in_sql, without
from core.reports.statement import Statement, report_statement
from core.reports.summaries import Coverage
from core.reports.vocabulary import GROUPINGS, metric_sql
from core.stores import Stores, clickhouse
from core.system.settings import read_settings

_ZONE = "{report_zone:String}"
_EVENTS = next(facts for facts in FACTS if facts.table == "subscriber_events")
_APPROVED = replace(CONVERSIONS, counters={"payout": CONVERSIONS.counters["payout"]})
_DEPARTURES = replace(
    _EVENTS,
    counters={"departures": f"{_EVENTS.counters['unsubscribed']} - countIf(kind = 'resubscribed')"},
    condition="kind IN ('unsubscribed', 'invalidated', 'resubscribed')",
)
_PAID_SUBSCRIPTIONS = replace(
    _EVENTS,
    counters={"unique_subscribed": _EVENTS.counters["unique_subscribed"]},
    condition=f"kind = 'subscribed' AND {paid_for('unique_subscribed')}",
)
_OF_REPORT = {
    "subscribers": "unique_subscribed",
    **{name: name for name in ("cost", "spread_cost", "unallocated_cost")},
}
# A figure of `Worth` is the report's metric of its name, unless it is here.
_PER_SUBSCRIBER = {
    "cost_per_subscriber": "{cost}",
    "ltv": "{revenue}",
    "worth": "{revenue} - {publisher_earnings}",
    "unsubscribe_rate": "{departures}",
}


@dataclass(frozen=True)
class _Reading:
    question: Question
    subscribed: Span
    # SQL that leaves out imported subscribers, whose earlier days and cost nobody knows.
    not_imported: str
    # The counters that some publisher is paid for.
    priced: frozenset[str]

    def part(self, facts: Facts, spans: list[Span]) -> str:
        by = ["since", "age", *(f"by_{name}" for name in self.question.group_by)]
        if not self.priced.isdisjoint(facts.counters):
            facts, by = with_earnings(facts), [*by, "price_number"]
        counters = dict(facts.counters)
        counters["revenue"] = " + ".join(counters.get(name, "0") for name in ("payout", "dsp_revenue"))
        start, end = self.subscribed
        return f"""
            SELECT toDate(toDateTime(profile.subscribed_at, {_ZONE})) AS since,
                toInt32(toDate(toDateTime(at, {_ZONE})) - since) AS age,
                {", ".join([*self.question.keys(facts.value_of, ""), *_sums(counters)])}
            FROM {facts.rows}
            WHERE {in_sql("at", spans)} AND profile.subscribed_at BETWEEN {max(1, start)} AND {end - 1}
                AND {facts.condition} AND {self.question.matches(facts.value_of)} AND {self.not_imported}
            GROUP BY {", ".join(by)}
        """

    def parts(self, coverage: Coverage) -> Iterator[str]:
        since = [(self.subscribed[0], END_OF_TIME)]
        yield self.part(_APPROVED, since)
        yield self.part(_DEPARTURES, since)
        if "unique_subscribed" in self.priced:
            yield self.part(_PAID_SUBSCRIPTIONS, [self.subscribed])
        kept = kept_spans(coverage, since)
        yield self.part(KEPT, kept)
        for facts in EXPIRING:
            if not facts.counters.keys().isdisjoint({"dsp_revenue", *self.priced}):
                yield self.part(facts, without(since, kept))


async def cohort_statement(
    stores: Stores,
    session: AsyncSession,
    selection: CohortSelection,
    now: datetime,
    *,
    totals: bool = False,
    counted: bool = False,
) -> Statement:
    """Its columns are a row's keys, then its `Sums` by age and by maturity, each as arrays led by the days.

    With `counted`, the number of rows comes last.
    """
    zone = selection.timezone or (await read_settings(session)).default_timezone
    today = now.astimezone(ZoneInfo(zone)).date()
    dimensions = [name for name in selection.group_by if GROUPINGS[name].dimension]
    filters = {name: wanted for name in CohortFilters.model_fields if (wanted := getattr(selection, name))}
    asked = ReportSelection.model_validate(
        {"from": selection.first_day, "to": selection.last_day, "timezone": zone, **filters}
        | {"group_by": ["day", *dimensions], "metrics": list(_OF_REPORT.values())}
    )
    coverage = await read_coverage(session)
    report = await report_statement(session, asked, coverage=coverage)
    stretch = asked_for(asked, zone)
    subscribed = (stretch.start, stretch.end)
    question = Question(dimensions, filters, (), zone, stretch)
    reading = _Reading(question, subscribed, *await _particulars(stores, subscribed))

    own_keys = [f"{GROUPINGS[name].key} AS by_{name}" for name in dimensions]
    columns = ", ".join([*own_keys, *_sums(_OF_REPORT)])
    acquired = f"SELECT day AS since, toInt32(0) AS age, {columns} FROM ({report.sql})"
    keys = [f"{_key(name)} AS {GROUPINGS[name].key}" for name in selection.group_by]
    values = ", ".join(f"[sum_{name}]" for name in Sums._fields)
    grouped = [GROUPINGS[name].key for name in selection.group_by]
    sql = f"""
        WITH least(toInt32(toDate('{today}') - since), {LAST_DAY + 1}) AS maturity,
            greatest(0, least(age, maturity)) AS reached
        SELECT {", ".join([*keys, f"sumMap([reached], {values})", f"sumMap([maturity], {values})"])}
            {", count() OVER ()" if counted else ""}
        FROM ({" UNION ALL ".join([acquired, *reading.parts(coverage)])})
        WHERE maturity >= 0 AND ({" OR ".join(f"sum_{name} != 0" for name in Sums._fields)})
        GROUP BY {", ".join(grouped) or "isNull(since)"} {"WITH TOTALS" if totals else ""}
        ORDER BY {", ".join([*_order(selection), *grouped])}
    """
    return Statement(sql, report.parameters, zone)


async def _particulars(stores: Stores, subscribed: Span) -> tuple[str, frozenset[str]]:
    """Most systems have neither imports nor every kind of rate, and are spared the reading for them."""
    imports = f"FROM subscribers_current WHERE import_id != '' AND {in_sql('subscribed_at', [subscribed])}"
    paid = ", ".join(f"countIf({price} != 0)" for price in PRICED.values())
    sql = f"SELECT (SELECT count() FROM (SELECT 1 {imports} LIMIT 1)), [{paid}] FROM prices"
    [(imported, counts)] = await clickhouse.select(stores, tuple[int, list[int]], sql, {})
    priced = frozenset(name for name, count in zip(PRICED, counts, strict=True) if count)
    if not imported:
        return "true", priced
    # Not by id, which changes when a subscription moves. Its source and its second stay.
    like_one = (
        f"(profile.source_id, profile.subscribed_at) IN (SELECT source_id, toUInt32(subscribed_at) {imports})"
    )
    joined = f"kind = 'subscribed' AND {in_sql('at', [subscribed])} AND {like_one}"
    own = f"SELECT subscriber_id FROM subscriber_events WHERE {joined}"
    return f"(NOT {like_one} OR subscriber_id IN ({own}))", priced


def _sums(counters: Mapping[str, str]) -> list[str]:
    def typed(name: str) -> str:
        sql = counters.get(name, "0")
        return f"toInt64({sql})" if name in ("subscribers", "departures") else f"toDecimal128({sql}, 14)"

    return [f"{typed(name)} AS sum_{name}" for name in Sums._fields]


def _key(name: str) -> str:
    return f"by_{name}" if GROUPINGS[name].dimension else GROUPINGS[name].of_time.format("since")


def _order(selection: CohortSelection) -> list[str]:
    name, way = selection.sort.removeprefix("-"), " DESC" if selection.sort.startswith("-") else ""
    if not name:
        return [
            *(it for it in selection.group_by if not GROUPINGS[it].dimension),
            "sum(sum_subscribers) DESC",
        ]
    if name in selection.group_by:
        return [GROUPINGS[name].key + way]
    figure, _, day = name.partition("_day_")
    if not day:
        return [_figure(figure, "sum(sum_{0})") + way]
    finished, running = f"reached <= {day} AND maturity > {day}", f"maturity = {day}"
    sum_of = f"if(max(maturity) = {day}, sumIf(sum_{{0}}, {running}), sumIf(sum_{{0}}, {finished}))"
    return [f"if(max(maturity) < {day}, NULL, {_figure(figure, sum_of)}){way}"]


def _figure(name: str, sum_of: str) -> str:
    if name in _PER_SUBSCRIBER:
        amount = _PER_SUBSCRIBER[name].format(**{it: sum_of.format(it) for it in Sums._fields})
        return f"toFloat64({amount}) / nullIf({sum_of.format('subscribers')}, 0)"
    # Revenue is one sum here, where a report has the networks' and the bidders'.
    return (
        metric_sql(name, sum_of)
        .replace(sum_of.format("payout"), sum_of.format("revenue"))
        .replace(sum_of.format("dsp_revenue"), "0")
    )
