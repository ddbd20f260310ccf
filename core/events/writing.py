"""Storing facts. Each has a natural key, so storing it twice changes nothing."""

import time
from collections.abc import Sequence
from functools import partial

from core.reports.rollup import mark_stale
from core.stores import Stores
from core.stores.clickhouse import insert
from models.messages import AttemptBatch, CustomEvent, FunnelEvent, TrackingEvent

# No result is presumed lost sooner than this after its claim.
_LATE_SECONDS = 3
# Two reports of one event can reach the broker in the wrong order, by no more than this.
_OVERTAKING_SECONDS = 120


async def write_attempts(stores: Stores, batches: Sequence[AttemptBatch]) -> None:
    attempts = [attempt for batch in batches for attempt in batch.attempts]
    await insert(stores, "push_attempts", attempts)
    times = {attempt.at for attempt in attempts}
    if times and min(times) < time.time() - _LATE_SECONDS:
        # A late result may replace a presumed one, and those are dated at their launch's start.
        times.update(batch.launched_at for batch in batches)
    await mark_stale(stores, times)


async def write_reports(
    table: str, stores: Stores, events: Sequence[TrackingEvent | FunnelEvent | CustomEvent]
) -> None:
    """For what browsers report, of which the first counts."""
    await insert(stores, table, events)
    times = {event.at.timestamp() for event in events}
    await mark_stale(stores, times | {moment + _OVERTAKING_SECONDS for moment in times})


write_tracking = partial(write_reports, "tracking_events")
write_funnel = partial(write_reports, "funnel_events")
write_custom_events = partial(write_reports, "custom_events")
