"""The event writer: from Kafka into ClickHouse, and from the facts into the aggregates."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any

import msgspec
import structlog
from aiokafka import ConsumerRecord
from clickhouse_connect.driver.exceptions import DatabaseError

from core.conversions.awaiting import keep_looking
from core.conversions.writing import write_postbacks
from core.dsp.writing import write_dsp_records
from core.events.writing import write_attempts, write_custom_events, write_funnel, write_tracking
from core.outgoing.queueing import queue_conversions
from core.postbacks.records import PostbackRecord
from core.reports.counting import recent_pushes
from core.reports.rollup import refresh_round, settle
from core.service.role import Role
from core.stores import Stores, topics
from core.stores.clickhouse import blames_the_data
from core.stores.consuming import bury, decode_or_bury, reading
from core.stores.outages import outlast_outages
from core.subscribers.changes import Change
from core.subscribers.writing import write_changes
from core.system.pulse import Pulse
from models.conversions import Conversion
from models.dsp import DspEvent, Tally
from models.messages import AttemptBatch, CustomEvent, FunnelEvent, TrackingEvent

log = structlog.get_logger(__name__)

Write = Callable[[Stores, Sequence[Any]], Awaitable[None]]

# For each topic: the type of its records, what stores them, and how many it takes at once.
_STREAMS: dict[str, tuple[Any, Write, int]] = {
    topics.RESULTS: (AttemptBatch, write_attempts, 200),
    topics.TRACKING: (TrackingEvent, write_tracking, 20_000),
    topics.DSP_EVENTS: (DspEvent | Tally, write_dsp_records, 2000),
    topics.FUNNEL: (FunnelEvent, write_funnel, 20_000),
    topics.CUSTOM_EVENTS: (CustomEvent, write_custom_events, 20_000),
    topics.SUBSCRIBER_CHANGES: (Change, write_changes, 4000),
    topics.POSTBACKS: (PostbackRecord, write_postbacks, 2500),
    topics.CONVERSION_CHANGES: (Conversion, queue_conversions, 2000),
}
# Each insert makes a part for ClickHouse to merge, so a trickle is gathered for this long.
_GATHER_SECONDS = 0.4
# Refreshing may take a sixth of the time, and far less during a launch, but never waits past the upper bound.
_REST_FACTOR, _REST_SECONDS_PER_PUSH = 5, 20e-6
_MIN_REST_SECONDS, _MAX_REST_SECONDS, _LAG_SECONDS = 0.5, 6, 9
_SETTLE_SECONDS = 30


def create_role(stores: Stores) -> Role:
    async def run() -> None:
        async with asyncio.TaskGroup() as group:
            for topic, (record_type, write, limit) in _STREAMS.items():
                group.create_task(_copy(stores, topic, msgspec.json.Decoder(record_type), write, limit))
            pulse = Pulse(stores)
            group.create_task(pulse.keep_reporting_inserts())
            group.create_task(_keep_stats_fresh(stores, pulse))
            group.create_task(_keep_settling(stores))
            group.create_task(keep_looking(stores))

    return Role(needs=("kafka", "clickhouse", "postgres", "redis"), run=run)


async def _copy(
    stores: Stores, topic: str, decoder: msgspec.json.Decoder[Any], write: Write, limit: int
) -> None:
    writing = asyncio.Lock()

    async def let_go() -> None:
        # Two writers must never merge the same subscriber at once.
        async with writing:
            pass

    async def store(records: Sequence[ConsumerRecord]) -> None:
        values = await decode_or_bury(stores, records, decoder)
        try:
            await outlast_outages(partial(write, stores, values))
        except (DatabaseError, ValueError) as error:
            if isinstance(error, DatabaseError) and not blames_the_data(error):
                raise
            if len(records) == 1:
                return await bury(stores, records[0], str(error)[:500])
            await store(records[: len(records) // 2])
            await store(records[len(records) // 2 :])

    async with reading(stores, topics.writers_of(topic), topic, let_go) as reader:
        while True:
            records = await reader.read(limit)
            started = time.monotonic()
            if records:
                async with writing:
                    await store(records)
                    for record in records:
                        reader.finish(record)
            await reader.commit()
            if 0 < len(records) < limit:
                await asyncio.sleep(started + _GATHER_SECONDS - time.monotonic())


async def _keep_stats_fresh(stores: Stores, pulse: Pulse) -> None:
    while True:
        started, rest = time.monotonic(), 0.0
        try:
            progress = await refresh_round(stores)
            await pulse.beat()
            if progress == "done":
                took = time.monotonic() - started
                rest = max(took * _REST_FACTOR, await recent_pushes(stores) * _REST_SECONDS_PER_PUSH)
                # A fact that just missed this refresh waits for its end, the rest, and the next one.
                rest = min(rest, max(_LAG_SECONDS - 2 * took, took / 2))
        except Exception:
            # The marks stay, and storing facts matters more than summing them.
            log.exception("refresh_failed")
            rest = 2
        await asyncio.sleep(min(max(rest, _MIN_REST_SECONDS), _MAX_REST_SECONDS))


async def _keep_settling(stores: Stores) -> None:
    while True:
        await asyncio.sleep(_SETTLE_SECONDS)
        try:
            await settle(stores)
        except Exception:
            log.exception("settling_failed")
