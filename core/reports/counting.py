"""The statements that sum facts up into the aggregates."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from sqlmodel.ext.asyncio.session import AsyncSession

from core.cohorts.activity import keep_activity
from core.reports.coverage import MAX_SPANS, read_coverage
from core.reports.facts import COUNTED, EARNINGS, FACTS, OF_SOURCE, STORED, Facts, blank
from core.reports.prices import with_earnings
from core.reports.spans import (
    DAY,
    END_OF_TIME,
    QUARTER,
    Span,
    at_most,
    days_of,
    in_sql,
    midnight,
    units,
    without,
)
from core.reports.summaries import DAILY, LIVE, PAIRS, WIDE, Coverage, Reading, Summaries, Tier
from core.reports.swapping import partitions_of, swapping
from core.stores import Stores, clickhouse

_COUNTERS = (*COUNTED, EARNINGS)
# Spilling to disk as early as other statements do would take half as long again, and small parts
# would have to be merged.
_ROOM = "max_bytes_before_external_group_by = '512Mi', min_insert_block_size_bytes = '256Mi'"
_MAX_LOT_DAYS = 31
_LOT_FACTS = 2_000_000
_FACT_ROWS = """
SELECT ifNull(sum(total_rows), 0) FROM system.tables
WHERE database = currentDatabase() AND name IN {tables:Array(String)}
"""


async def recount(stores: Stores, session: AsyncSession, tier: Tier, starts: Sequence[int]) -> list[Span]:
    """Recomputes a tier's quarter hours or days. Returns the spans that it replaced."""
    spans, coverage = units(starts, tier.grain), await read_coverage(session)
    days, priced = days_of(spans), coverage.has_rates
    if len(spans) > MAX_SPANS:
        # Gaps are closed within the marked days only, since no other day's partition is swapped.
        others = without([(0, END_OF_TIME)], units(map(midnight, days), DAY))
        spans = without(at_most(MAX_SPANS, spans), others)
    if tier is DAILY:
        await keep_activity(stores, without(spans, [(0, coverage.frozen_until)]))
        # Shorter rows that are up to date are quicker to read than the facts.
        finer = replace(coverage, tiers=(LIVE, WIDE))
        selects = [sums(reading, PAIRS, DAY, priced) for reading in coverage.facts(spans)]
        for name, dimensions in {**LIVE.summaries, **WIDE.summaries}.items():
            selects += (sums(it, {name: dimensions}, DAY, priced) for it in finer.cheapest(spans, dimensions))
    else:
        selects = [sums(reading, tier.summaries, tier.grain, priced) for reading in coverage.facts(spans)]
    only = None if tier is DAILY else in_sql("at", spans)
    async with swapping(stores, tier.table, partitions_of(days), only) as staging:
        await store_sums(stores, staging, selects)
    return spans


async def store_sums(stores: Stores, table: str, selects: Iterable[str]) -> None:
    columns = ", ".join(["summary", "at", *STORED, *_COUNTERS])
    sql = f"INSERT INTO {table} ({columns}) SETTINGS {_ROOM} {' UNION ALL '.join(selects)}"
    await clickhouse.execute(stores, sql, {})


def sums(reading: Reading, summaries: Summaries, grain: int, priced: bool) -> str:
    """Makes all of the summaries in one pass over the rows."""
    facts, spans = reading
    common = ["key_at", *(f"key_{name}" for name in OF_SOURCE)]
    if priced and facts.needs_prices:
        facts, common = with_earnings(facts), [*common, "price_number"]
    # Summaries that differ only in dimensions which these facts lack have the same rows.
    alike: defaultdict[tuple[str, ...], list[str]] = defaultdict(list)
    for summary, dimensions in summaries.items():
        alike[tuple(name for name in STORED if name in dimensions and name in facts.dimensions)].append(
            summary
        )
    varying = [name for name in STORED if any(name in kept for kept in alike)]
    kept = (*OF_SOURCE, *varying)
    columns = [
        f"{_names(alike, varying)} AS names",
        f"toDateTime(intDiv(toUInt32(at), {grain}) * {grain}, 'UTC') AS key_at",
        *(f"{facts.dimensions[name]} AS key_{name}" for name in kept),
        *(f"{sql} AS sum_{name}" for name, sql in facts.counters.items()),
    ]
    sets = ", ".join(f"({', '.join([*common, *(f'key_{name}' for name in own)])})" for own in alike)
    values = [
        *(f"key_{name}" if name in kept else f"{blank(name)} AS no_{name}" for name in STORED),
        *(f"sum_{name}" if name in facts.counters else f"0 AS no_{name}" for name in _COUNTERS),
    ]
    return f"""
        SELECT arrayJoin(names), key_at, {", ".join(values)} FROM (
            SELECT {", ".join(columns)} FROM {facts.rows}
            WHERE {in_sql("at", spans)} AND {facts.condition} GROUP BY GROUPING SETS ({sets})
        )
    """


def _names(alike: dict[tuple[str, ...], list[str]], varying: Sequence[str]) -> str:
    """The summaries that a row belongs to. `grouping` has a bit set for each key that the row leaves out."""
    *others, last = alike
    left_out = f"grouping({', '.join(f'key_{name}' for name in varying)})"
    cases = "".join(
        f"{left_out} = {int(''.join('0' if name in own else '1' for name in varying), 2)}, {alike[own]}, "
        for own in others
    )
    return f"multiIf({cases}{alike[last]})" if others else str(alike[last])


async def moments_with_facts(
    stores: Stores, coverage: Coverage, span: Span = (0, END_OF_TIME), grain: int = QUARTER
) -> list[int]:
    """The starts of the quarter hours or days that have any."""

    def distinct(facts: Facts, spans: list[Span]) -> str:
        start = f"intDiv(toUInt32(at), {grain}) * {grain}"
        return f"SELECT DISTINCT {start} FROM {facts.table} WHERE {in_sql('at', spans)}"

    sql = " UNION DISTINCT ".join(distinct(*reading) for reading in coverage.facts([span]))
    return sorted(at for (at,) in await clickhouse.select(stores, tuple[int], sql, {}))


async def recent_pushes(stores: Stores) -> int:
    """The sends and impressions of the quarter hours that are still being recomputed."""
    sql = "SELECT sum(sent + impressions) FROM stats WHERE summary = 'source' AND at > now() - 17 * 60"
    [(count,)] = await clickhouse.select(stores, tuple[int], sql, {})
    return count


async def days_per_lot(stores: Stores, waiting_days: int) -> int:
    """Small days are summed many at a time, to save statements, and large ones singly, to save memory."""
    if waiting_days <= 1:
        return 1
    tables = [*(facts.table for facts in FACTS), "frozen_stats"]
    [(rows,)] = await clickhouse.select(stores, tuple[int], _FACT_ROWS, {"tables": tables})
    return max(1, min(_MAX_LOT_DAYS, _LOT_FACTS * waiting_days // (rows + 1)))
