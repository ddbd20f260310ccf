"""Reading the profiles that are in force."""

from typing import Literal
from uuid import UUID

from msgspec import Struct
from pydantic import Field

from core.best_time.model import FALLBACK_RANKING
from core.resources.fields import View
from core.stores import Stores, clickhouse
from core.subscribers.store import require_subscriber

ALL_SOURCES = str(UUID(int=0))
# The attribute that the SDK's `setPreferredHour` sets.
PREFERRED_HOUR = "preferred_hour"

_OVERALL = f"""
SELECT run, source_id, rates, ranking FROM source_hours WHERE source_id = '{ALL_SOURCES}'
ORDER BY run DESC LIMIT 1
"""
_OWN = """
SELECT * FROM (
    SELECT 'own_clicks' AS basis, ranking FROM subscriber_hours
    WHERE run = {run:UInt32} AND subscriber_id = {id:UUID}
    UNION ALL
    SELECT 'source', ranking FROM source_hours WHERE run = {run:UInt32} AND source_id = {source:UUID}
) ORDER BY basis
"""


class SourceHours(Struct, array_like=True):
    # When it was computed, in Unix seconds.
    run: int
    source_id: str
    rates: list[float]
    ranking: list[int]


async def overall_hours(stores: Stores) -> SourceHours:
    """Before the first computation its `run` is 0."""
    found = await clickhouse.select(stores, SourceHours, _OVERALL, {})
    return found[0] if found else SourceHours(0, ALL_SOURCES, [1.0] * 24, FALLBACK_RANKING)


class SubscriberHours(View):
    ranking: list[int] = Field(description="Hours of the subscriber's own clock, best first.")
    basis: Literal["own_clicks", "source", "all_sources"]


async def hours_of(stores: Stores, id: UUID) -> SubscriberHours:
    subscriber, overall = await require_subscriber(stores, id), await overall_hours(stores)
    parameters = {"run": overall.run, "id": id, "source": subscriber.source_id}
    found = await clickhouse.select(stores, tuple[str, list[int]], _OWN, parameters)
    basis, hours = found[0] if found else ("all_sources", overall.ranking)
    return SubscriberHours.model_validate({"ranking": hours, "basis": basis})
