"""A day's revenue in the amounts and currencies that were stated, which no reporting currency touches."""

import asyncio
from datetime import date
from decimal import Decimal
from uuid import UUID

from msgspec import Struct

from core.stores import Stores, topics
from core.stores.clickhouse import select
from core.stores.offsets import wait_until_written

_WRITER_SECONDS = 20
_SINCE = "at >= toDateTime({day:Date}, 'UTC')"
_ON_DAY = f"{_SINCE} AND at < toDateTime({{day:Date}} + 1, 'UTC')"
_OF_DAY = f"(SELECT conversion_id FROM conversions WHERE {_ON_DAY})"
# An amount is converted at the rate of the day on which a postback first stated it.
_STATED = f"""
SELECT profile.publisher_id, profile.source_id, profile.country, amount, currency,
    toDate(greatest(stated_at, at)) AS stated_on, count()
FROM (
    SELECT * FROM conversions FINAL
    WHERE {_ON_DAY} AND status = 'approved' AND attribution != 'unresolved' AND amount IS NOT NULL
) AS approved
LEFT JOIN (
    SELECT conversion_id, reading.amount AS amount, reading.currency AS currency, min(at) AS stated_at
    FROM postbacks FINAL WHERE {_SINCE} AND conversion_id IN {_OF_DAY} GROUP BY ALL
) AS statements USING (conversion_id, amount, currency)
GROUP BY ALL
"""
_SOLD = f"""
SELECT profile.publisher_id, profile.source_id, profile.country, sum(amount), currency, toDate(at), 1
FROM dsp_events FINAL WHERE {_ON_DAY} AND amount > 0
GROUP BY profile.publisher_id, profile.source_id, profile.country, currency, toDate(at)
"""
_SUSPENDED = f"""
SELECT DISTINCT profile.source_id FROM postbacks FINAL ARRAY JOIN former_conversion_ids AS former
WHERE {_SINCE} AND reason = 'unknown_currency' AND former IN {_OF_DAY}
"""


class Stated(Struct, array_like=True):
    publisher_id: UUID
    source_id: UUID
    country: str
    amount: Decimal
    currency: str
    day: date
    times: int


async def stated_revenue(stores: Stores, day: date) -> tuple[list[Stated], set[UUID]]:
    """The amounts, and the sources for which they are incomplete.

    A postback with no rate to a new reporting currency leaves its conversion until it has one. That is no
    reversal. The writer stores postbacks before their conversions, hence the wait and the second look.
    """
    parameters = {"day": day}
    suspended = await select(stores, tuple[UUID], _SUSPENDED, parameters)
    await asyncio.wait_for(wait_until_written(stores, topics.POSTBACKS), _WRITER_SECONDS)
    stated = await select(stores, Stated, _STATED, parameters)
    stated += await select(stores, Stated, _SOLD, parameters)
    suspended += await select(stores, tuple[UUID], _SUSPENDED, parameters)
    return stated, {id for (id,) in suspended}
