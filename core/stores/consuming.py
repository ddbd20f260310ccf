"""Reading Kafka so that an offset is committed only after its record's work is durable."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from typing import Any, TypeVar

import msgspec
import structlog
from aiokafka import AIOKafkaConsumer, ConsumerRebalanceListener, ConsumerRecord, TopicPartition
from aiokafka.errors import IllegalStateError, KafkaError

from core.service.metrics import DEAD_LETTERS
from core.stores import Stores, kafka, topics
from core.stores.outages import outlast_outages
from core.stores.publishing import Offsets, Outgoing, publish

log = structlog.get_logger(__name__)
T = TypeVar("T")

_EXCERPT_BYTES = 100_000
_COMMIT_SECONDS = 5


class Reader(ConsumerRebalanceListener):  # type: ignore[misc]
    """A group member whose records may be finished in any order.

    `let_go` is awaited before partitions move to another member. It must finish or forget all work in hand.
    """

    def __init__(self, consumer: AIOKafkaConsumer, let_go: Callable[[], Awaitable[None]]) -> None:
        self.consumer = consumer
        self._let_go = let_go
        self._open: defaultdict[TopicPartition, set[int]] = defaultdict(set)
        self._read: Offsets = {}
        self._committed: Offsets = {}
        self._committing = asyncio.Lock()

    async def read(self, limit: int, wait_ms: int = 1000) -> list[ConsumerRecord]:
        fetched = await outlast_outages(lambda: self.consumer.getmany(timeout_ms=wait_ms, max_records=limit))
        for partition, records in fetched.items():
            self._open[partition].update(record.offset for record in records)
            self._read[partition] = records[-1].offset + 1
        return [record for records in fetched.values() for record in records]

    def finish(self, record: ConsumerRecord) -> None:
        self._open[TopicPartition(record.topic, record.partition)].discard(record.offset)

    async def commit(self) -> None:
        """A failure only leaves records to be read again, which every consumer here is built to bear."""
        async with self._committing:
            safe = {part: min(self._open[part], default=read) for part, read in self._read.items()}
            if news := {part: offset for part, offset in safe.items() if offset != self._committed.get(part)}:
                try:
                    await asyncio.wait_for(self.consumer.commit(news), _COMMIT_SECONDS)
                    self._committed |= news
                except (KafkaError, IllegalStateError, TimeoutError) as error:
                    log.warning("commit_failed", error=repr(error))

    async def on_partitions_revoked(self, revoked: Any) -> None:
        await self._let_go()
        await self.commit()
        for known in (self._open, self._read, self._committed):
            known.clear()

    async def on_partitions_assigned(self, assigned: Any) -> None:
        log.info("partitions_assigned", count=len(assigned))


@asynccontextmanager
async def reading(
    stores: Stores, group: str, topic: str, let_go: Callable[[], Awaitable[None]]
) -> AsyncIterator[Reader]:
    async def join() -> Reader:
        reader = Reader(kafka.new_consumer(stores.settings, group), let_go)
        reader.consumer.subscribe([topic], listener=reader)
        try:
            await reader.consumer.start()
        except BaseException:
            await reader.consumer.stop()
            raise
        return reader

    reader = await outlast_outages(join)
    try:
        yield reader
    finally:
        await reader.on_partitions_revoked(())
        await reader.consumer.stop()


async def decode_or_bury(
    stores: Stores, records: Sequence[ConsumerRecord], decoder: msgspec.json.Decoder[T]
) -> list[T]:
    """The records that can be read. The others go to the dead-letter topic, or they would block the rest."""
    decoded = []
    for record in records:
        try:
            decoded.append(decoder.decode(record.value or b""))
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            await bury(stores, record, str(error))
    return decoded


async def bury(stores: Stores, record: ConsumerRecord, error: str) -> None:
    place = {"topic": record.topic, "partition": record.partition, "offset": record.offset}
    log.error("malformed_record", error=error, **place)
    letter = {"reason": "malformed", "error": error, **place, "value": (record.value or b"")[:_EXCERPT_BYTES]}
    await outlast_outages(lambda: publish(stores, [Outgoing(topics.DEAD_LETTERS, letter)]))
    DEAD_LETTERS.labels("malformed").inc()
