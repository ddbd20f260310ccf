"""Dividing each cost among the subscribers that its source gained on its day.

A share is the difference of two running totals, so the shares of a cost add up to it exactly.
"""

from collections.abc import Sequence
from datetime import date, timedelta
from decimal import Decimal
from uuid import UUID

import msgspec
from sqlmodel.ext.asyncio.session import AsyncSession

from core.costs.in_force import costs_in_force
from core.reports.facts import NO_ID, OF_SEND, OF_SOURCE, OF_SUBSCRIBER, Facts, blank
from core.reports.spans import DAY, END_OF_TIME, Span, in_sql, merged, midnight, units, within
from core.reports.summaries import LIVE, Coverage
from core.reports.swapping import partitions_of, swapping
from core.resources.names import look_up
from core.stores import Stores, clickhouse
from models.sources import Source

# Costs whose sends are divided alike.
_POOL = "source_id, starts, ends, stated_campaign_id"

_ITEMS = "(SELECT * FROM cost_items WHERE day IN {days:Array(Date)})"
# A local day touches one or two days of UTC. Joining on them keeps other days' rows out of the join.
_UTC_DAYS = "arrayJoin(range(intDiv(toUInt32(starts), 86400), intDiv(toUInt32(ends) - 1, 86400) + 1))"


class CostItem(msgspec.Struct, array_like=True):
    day: date
    number: int
    starts: int
    ends: int
    source_id: UUID
    publisher_id: UUID
    campaign_id: UUID
    subid: str
    country: str
    value: Decimal


async def copy_costs(stores: Stores, session: AsyncSession, days: Sequence[date]) -> None:
    async with swapping(stores, "cost_items", partitions_of(days)) as staging:
        items: list[CostItem] = []
        for day in days:
            items += await _items(session, day)
        await clickhouse.insert(stores, staging, items)


async def _items(session: AsyncSession, day: date) -> list[CostItem]:
    costs = [cost for cost in await costs_in_force(session, day, day) if cost.value]
    publishers = await look_up(session, Source, "id", "publisher_id", (cost.source_id for cost in costs))
    bounds = {
        zone: (midnight(day, zone), midnight(day + timedelta(days=1), zone))
        for zone in {cost.timezone for cost in costs}
    }
    return [
        CostItem(
            day,
            number,
            *bounds[cost.timezone],
            cost.source_id,
            publishers[cost.source_id],
            cost.campaign_id or UUID(int=0),
            cost.subid,
            cost.country,
            cost.value,
        )
        for number, cost in enumerate(costs)
    ]


async def days_with_costs(stores: Stores, spans: Sequence[Span] = ((0, END_OF_TIME),)) -> list[date]:
    """The days of the copied costs that overlap the spans."""
    near = merged((max(0, start - 2 * DAY), min(end + DAY, END_OF_TIME)) for start, end in spans)
    overlapping = " OR ".join(
        f"(toUInt32(starts) < {end} AND toUInt32(ends) > {start})" for start, end in spans
    )
    sql = f"SELECT DISTINCT day FROM cost_items WHERE {in_sql('day', near)} AND ({overlapping})"
    return [day for (day,) in await clickhouse.select(stores, tuple[date], sql, {})]


async def spread_costs(stores: Stores, coverage: Coverage, days: Sequence[date]) -> None:
    # Wide enough for any time zone.
    around = within(units((midnight(day) - 14 * 3600 for day in days), DAY + 26 * 3600), 0, END_OF_TIME)
    async with swapping(stores, "cost_shares", partitions_of(days)) as staging:
        for rows in (_by_subscribers(coverage, around), _by_sends(around)):
            await clickhouse.execute(stores, f"INSERT INTO {staging} {rows}", {"days": days})


def _by_subscribers(coverage: Coverage, spans: list[Span]) -> str:
    """A cost that has no subscribers keeps what it states, and is put in the middle of its day."""
    gained = " UNION ALL ".join(
        _gained(*it) for it in coverage.facts(spans) if "subscribed" in it[0].counters
    )
    traits = ("publisher_id", *OF_SUBSCRIBER)
    stated = {name: name if name in ("publisher_id", "subid", "country") else blank(name) for name in traits}
    # Countries and subids lie together, so that no rounding shows in their sums.
    order = ", ".join(
        f"their_{name}" for name in dict.fromkeys(("country", "subid", "device", *traits, "at"))
    )
    return f"""
        (basis, day, {_POOL}, based, states_subid, states_country, at, {", ".join(traits)}, cost)
        SELECT 'subscribers', day, source_id, starts, ends, campaign_id, total > 0,
            subid != '', country != '', if(total > 0, their_at, starts + 43200),
            {", ".join(f"if(total > 0, their_{name}, {stated[name]})" for name in traits)},
            if(total > 0, value * so_far / divisor - value * (so_far - weight) / divisor, value)
        FROM (
            SELECT *, if(their_at >= starts AND their_at < ends, gained, 0) AS weight,
                sum(weight) OVER (PARTITION BY day, number) AS total, greatest(total, 1) AS divisor,
                sum(weight) OVER running AS so_far, count() OVER running AS place
            FROM (SELECT *, {_UTC_DAYS} AS utc_day FROM {_ITEMS}) AS items
            LEFT JOIN (
                SELECT *, intDiv(toUInt32(their_at), 86400) AS their_day, arrayJoin(arrayDistinct([
                    ('', ''), (their_subid, ''), ('', their_country), (their_subid, their_country)
                ])) AS fits
                FROM ({gained})
            ) AS subscribers
            ON source_id = their_source_id AND utc_day = their_day AND subid = fits.1 AND country = fits.2
            WINDOW running AS (PARTITION BY day, number ORDER BY {order} ROWS UNBOUNDED PRECEDING)
        )
        WHERE weight > 0 OR (total = 0 AND place = 1)
    """


def _gained(facts: Facts, spans: list[Span]) -> str:
    keys = [f"{facts.value_of(name)} AS their_{name}" for name in OF_SOURCE]
    keys += (f"CAST({facts.value_of(name)}, 'String') AS their_{name}" for name in OF_SUBSCRIBER)
    return f"""
        SELECT toDateTime(at, 'UTC') AS their_at, {", ".join(keys)}, {facts.counters["subscribed"]} AS gained
        FROM {facts.rows} WHERE {in_sql("at", spans)} AND their_source_id IN (SELECT source_id FROM {_ITEMS})
        GROUP BY ALL HAVING gained > 0
    """


def _by_sends(spans: list[Span]) -> str:
    """A pool that has no sends gets one that stands in, for its own campaign or for none."""
    sends = LIVE.summary("send")
    return f"""
        (basis, day, {_POOL}, based, {", ".join(OF_SEND)}, sent)
        SELECT 'sends', day, {_POOL}, weight > 0, its_launch, its_campaign, its_creative, greatest(weight, 1)
        FROM (
            SELECT *, sum(weight) OVER (PARTITION BY {_POOL}) AS total FROM (
                SELECT day, {_POOL}, if(counts, launch, 0) AS its_launch,
                    if(counts, campaign_id, stated_campaign_id) AS its_campaign,
                    if(counts, creative_id, {NO_ID}) AS its_creative, sumIf(sent, counts) AS weight
                FROM (
                    SELECT *, sent > 0 AND at >= starts AND at < ends
                        AND (stated_campaign_id = {NO_ID} OR stated_campaign_id = campaign_id) AS counts
                    FROM (
                        SELECT DISTINCT day, source_id, starts, ends, campaign_id AS stated_campaign_id,
                            {_UTC_DAYS} AS utc_day
                        FROM {_ITEMS}
                    ) AS pools
                    LEFT JOIN (
                        SELECT at, source_id AS sent_to, {", ".join(OF_SEND)}, sent FROM {sends.rows}
                        WHERE {sends.condition} AND {in_sql("at", spans)} AND sent > 0
                    ) AS sends ON source_id = sent_to AND utc_day = intDiv(toUInt32(at), 86400)
                )
                GROUP BY ALL
            )
        )
        WHERE weight > 0 OR total = 0
    """
