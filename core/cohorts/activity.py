"""The events that earn money but are many and expire, and the copy of them that cohorts read for past days.

The reports' summaries lack the date of each subscription, which is just what a cohort needs.
"""

from dataclasses import replace

from core.reports.facts import CONVERSIONS, FACTS, PRICED, Facts, summed
from core.reports.spans import END_OF_TIME, Span, days_of, in_sql, within, without
from core.reports.summaries import DAILY, Coverage
from core.reports.swapping import partitions_of, swapping
from core.stores import Stores, clickhouse

_COUNTERS = ("clicks", "impressions", "dsp_revenue")

KEPT = Facts("cohort_activity", CONVERSIONS.dimensions, summed(_COUNTERS), has_repeats=False)


def paid_for(counter: str) -> str:
    """True for the facts of a publisher who is, or ever was, paid for that counter."""
    return f"profile.publisher_id IN (SELECT price_publisher_id FROM prices WHERE {PRICED[counter]} != 0)"


def _earning(facts: Facts) -> Facts:
    own = {name: sql for name, sql in facts.counters.items() if name in _COUNTERS}
    if "clicks" not in own:
        return replace(facts, counters=own)
    paid = f"(kind = 'click' AND {paid_for('clicks')} OR kind = 'impression' AND {paid_for('impressions')})"
    return replace(facts, counters=own, condition=paid)


EXPIRING = tuple(_earning(facts) for facts in FACTS if not facts.counters.keys().isdisjoint(_COUNTERS))


def kept_spans(coverage: Coverage, spans: list[Span]) -> list[Span]:
    """Where the copy is up to date. It is made along with the daily summaries, and again on freezing."""
    return without(spans, within(coverage.behind[DAILY.table], coverage.frozen_until, END_OF_TIME))


async def keep_activity(stores: Stores, spans: list[Span]) -> None:
    """Copies whole days of UTC that are not frozen. Doing it again replaces the copy."""
    if not spans:
        return
    async with swapping(stores, KEPT.table, partitions_of(days_of(spans))) as staging:
        for facts in EXPIRING:
            sql = f"""
                INSERT INTO {staging} (at, subscriber_id, profile, {", ".join(facts.counters)})
                SELECT toStartOfFifteenMinutes(toDateTime(at)) AS quarter, subscriber_id, profile,
                    {", ".join(facts.counters.values())}
                FROM {facts.rows} WHERE {in_sql("at", spans)} AND {facts.condition}
                GROUP BY quarter, subscriber_id, profile
            """
            await clickhouse.execute(stores, sql, {})
