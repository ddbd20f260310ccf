"""The events that earn money but expire, and the copy of them that cohorts go on reading.

Reports keep old days without the date of each subscription, which is just what a cohort needs.
"""

from dataclasses import replace

from core.reports.facts import CONVERSIONS, FACTS, PRICED, Facts, summed
from core.reports.spans import DAY, day_of, in_sql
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


async def keep_activity(stores: Stores, start: int) -> None:
    """Copies the day of UTC that begins at `start`. Doing it again replaces the copy."""
    async with swapping(stores, KEPT.table, partitions_of([day_of(start)])) as staging:
        for facts in EXPIRING:
            sql = f"""
                INSERT INTO {staging} (at, subscriber_id, profile, {", ".join(facts.counters)})
                SELECT toStartOfFifteenMinutes(toDateTime(at)) AS quarter, subscriber_id, profile,
                    {", ".join(facts.counters.values())}
                FROM {facts.rows} WHERE {in_sql("at", [(start, start + DAY)])} AND {facts.condition}
                GROUP BY quarter, subscriber_id, profile
            """
            await clickhouse.execute(stores, sql, {})
