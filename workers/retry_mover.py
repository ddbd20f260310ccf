"""The retry mover: holds records of the retry topics until they are due, then queues them as tasks."""

import asyncio
import time
from functools import partial

import msgspec
from aiokafka import ConsumerRecord, TopicPartition

from core.delivery.answers import tier_for
from core.service.role import Role
from core.stores import Stores, topics
from core.stores.consuming import Reader, decode_or_bury, reading
from core.stores.outages import outlast_outages
from core.stores.publishing import Outgoing, publish
from models.messages import TaskBatch

_MAX_HELD_BYTES = 16 * 2**20
_DECODER = msgspec.json.Decoder(TaskBatch)


def create_role(stores: Stores) -> Role:
    async def run() -> None:
        async with asyncio.TaskGroup() as group:
            for topic, delay in zip(topics.RETRIES, stores.settings.retry_delays, strict=True):
                group.create_task(_Mover(stores, topic, delay).run())

    return Role(needs=("kafka",), run=run)


class _Mover:
    """Records of one topic all wait equally long, so only each partition's first has to be looked at."""

    def __init__(self, stores: Stores, topic: str, delay: int) -> None:
        self._stores, self._topic, self._delay = stores, topic, delay
        self._held: dict[asyncio.Task[None], int] = {}
        self._held_bytes = 0
        self._paused_until: dict[TopicPartition, float] = {}

    async def run(self) -> None:
        group_name = topics.movers_of(self._topic)
        async with (
            asyncio.TaskGroup() as group,
            reading(self._stores, group_name, self._topic, self._let_go) as reader,
        ):
            while True:
                self._wake_partitions(reader)
                if self._held_bytes > _MAX_HELD_BYTES:
                    await asyncio.sleep(0.1)
                else:
                    for record in await reader.read(50, wait_ms=200):
                        self._take(reader, record, group)
                await reader.commit()

    def _take(self, reader: Reader, record: ConsumerRecord, group: asyncio.TaskGroup) -> None:
        partition = TopicPartition(record.topic, record.partition)
        ready_at = record.timestamp / 1000 + self._delay
        if partition not in self._paused_until and ready_at > time.time():
            # It stays open, and so uncommitted, until it is read again.
            reader.consumer.pause(partition)
            reader.consumer.seek(partition, record.offset)
            self._paused_until[partition] = ready_at
        if partition not in self._paused_until:
            task = group.create_task(self._move(reader, record))
            self._held[task] = len(record.value or b"")
            self._held_bytes += self._held[task]
            task.add_done_callback(self._release)

    def _release(self, task: asyncio.Task[None]) -> None:
        self._held_bytes -= self._held.pop(task)

    def _wake_partitions(self, reader: Reader) -> None:
        for partition, ready_at in list(self._paused_until.items()):
            if ready_at <= time.time():
                del self._paused_until[partition]
                reader.consumer.resume(partition)

    async def _move(self, reader: Reader, record: ConsumerRecord) -> None:
        delays = self._stores.settings.retry_delays
        for batch in await decode_or_bury(self._stores, [record], _DECODER):
            wait = batch.due - time.time()
            if wait >= delays[0]:
                onward = Outgoing(topics.RETRIES[tier_for(delays, wait)], batch)
            else:
                await asyncio.sleep(wait)
                onward = Outgoing(topics.TASKS, batch)
            await outlast_outages(partial(publish, self._stores, [onward]))
        reader.finish(record)

    async def _let_go(self) -> None:
        """Whatever is moved twice as a result is claimed only once."""
        for task in self._held:
            task.cancel()
        # The consumer forgets its paused partitions at a rebalance.
        self._paused_until.clear()
