"""Retiring subscribers whose push service takes every push, and whose browser never answers."""

from datetime import datetime, timedelta

from core.audiences.sql import Condition
from core.stores import Stores, topics
from core.stores.offsets import wait_until_written
from core.subscribers.changes import Left
from core.subscribers.store import scan_subscribers
from core.subscribers.submitting import submit_changes

# Silence says nothing of someone who was hardly pushed.
MIN_PUSHES = 10
# A push may wait for a browser that is offline.
_GRACE = timedelta(days=3)

_SILENT = f"""
status = 'active' AND renewed_at < toDateTime({{since:UInt32}})
AND subscriber_id IN (
    SELECT subscriber_id FROM push_attempts FINAL
    WHERE at >= toDateTime({{since:UInt32}}) AND at < toDateTime({{until:UInt32}}) AND outcome = 'success'
    GROUP BY subscriber_id HAVING count() >= {MIN_PUSHES}
)
AND subscriber_id NOT IN (SELECT subscriber_id FROM tracking_events WHERE at >= toDateTime({{since:UInt32}}))
AND subscriber_id NOT IN (SELECT subscriber_id FROM custom_events WHERE at >= toDateTime({{since:UInt32}}))
"""


async def retire_silent(stores: Stores, now: datetime, days: int) -> int:
    """Returns how many. A visit to the site brings one back, and so does a replay job."""
    for topic in (topics.TRACKING, topics.CUSTOM_EVENTS):
        await wait_until_written(stores, topic)
    period = {"since": now - timedelta(days=days), "until": now - _GRACE}
    silent = Condition(_SILENT, {name: int(moment.timestamp()) for name, moment in period.items()})
    retired = 0
    async for page in scan_subscribers(stores, tuple[str], "subscriber_id", silent):
        await submit_changes(stores, [Left(id, "retired", now) for (id,) in page])
        retired += len(page)
    return retired
