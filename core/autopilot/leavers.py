"""Blaming each subscriber who left on the last notification that it was shown.

Reports count a departure under its source alone, and the push that finds a browser gone is not the one that
drove it away.
"""

from collections.abc import Mapping, Sequence
from typing import Any
from uuid import UUID

from core.autopilot.windows import Span
from core.stores import Stores, clickhouse

_WITHIN = "at >= toDateTime({start:UInt32}) AND at < toDateTime({end:UInt32})"
_OF_PUSH = ("campaign_id", "creative_id")
_COLUMNS = {name: name for name in _OF_PUSH} | {
    name: f"profile.{name}" for name in ("source_id", "publisher_id", "subid", "country")
}
_LAST_SEEN = f"""
WITH leavers AS (
    SELECT subscriber_id, max(at) AS left_at FROM subscriber_events
    WHERE {_WITHIN} AND kind IN ('unsubscribed', 'invalidated') GROUP BY subscriber_id
)
SELECT {", ".join(f"argMax(seen_{name}, at) AS last_{name}" for name in _COLUMNS)}
FROM (
    SELECT subscriber_id, at, {", ".join(f"{column} AS seen_{name}" for name, column in _COLUMNS.items())}
    FROM tracking_events
    WHERE {_WITHIN} AND kind = 'impression' AND subscriber_id IN (SELECT subscriber_id FROM leavers)
) AS seen
JOIN leavers ON seen.subscriber_id = leavers.subscriber_id
WHERE at <= left_at GROUP BY seen.subscriber_id
"""


async def count_leavers(
    stores: Stores, by: str, span: Span, filters: Mapping[str, Sequence[Any]]
) -> dict[UUID, int]:
    """By `campaign_id` or `creative_id`. Both the notification and the departure lie in the span."""
    conditions = [f"toString(last_{name}) IN {{{name}:Array(String)}}" for name in filters] or ["true"]
    parameters: dict[str, Any] = {name: [*map(str, values)] for name, values in filters.items()}
    parameters |= {"start": int(span.start.timestamp()), "end": int(span.end.timestamp())}
    sql = f"SELECT last_{by}, count() FROM ({_LAST_SEEN}) WHERE {' AND '.join(conditions)} GROUP BY last_{by}"
    return dict(await clickhouse.select(stores, tuple[UUID, int], sql, parameters))
