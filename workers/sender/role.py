"""The sender: a plain consumer that takes tasks, hands them to a lane per origin, and commits last."""

import asyncio
from contextlib import suppress
from uuid import UUID

import msgspec
from aiokafka import ConsumerRecord

from core.service.metrics import PUSHES_IN_FLIGHT
from core.service.role import Role
from core.stores import Stores, topics
from core.stores.consuming import Reader, bury, reading
from models.messages import TaskBatch
from workers.sender.dispatcher import Dispatcher
from workers.sender.lane import Lane, Shared
from workers.sender.outbox import Outbox
from workers.sender.trial_sender import TrialSender
from workers.sender.work import Chunk, Load

# Room for every running launch's backlog, so that a slow service's tasks hide no others in the topic.
_MAX_WAITING = 50_000
_RECORDS_PER_READ = 20
_COMMIT_SECONDS = 0.1
_STORING_SECONDS = 10
_DECODER = msgspec.json.Decoder(TaskBatch)


def create_role(stores: Stores) -> Role:
    return Role(needs=("kafka", "redis", "postgres"), run=Sender(stores).run)


class Sender:
    _reader: Reader

    def __init__(self, stores: Stores) -> None:
        self._stores = stores
        self._load = Load()
        self._outbox = Outbox(stores, self._stored)
        self._lanes: dict[str, Lane] = {}
        dispatcher = Dispatcher(stores, self._outbox)
        self._shared = Shared(stores, dispatcher, self._outbox, self._load, self._settle, self._is_full)
        PUSHES_IN_FLIGHT.set_function(lambda: self._load.claimed)

    async def run(self) -> None:
        # On the way out the reader closes first, while the lanes and the outbox can still finish.
        async with (
            asyncio.TaskGroup() as group,
            reading(self._stores, topics.SENDERS, topics.TASKS, self._let_go) as self._reader,
        ):
            group.create_task(self._outbox.run())
            group.create_task(self._keep_committing())
            group.create_task(TrialSender(self._stores).run())
            while True:
                if self._is_full():
                    await asyncio.sleep(0.02)
                    continue
                for record in await self._reader.read(_RECORDS_PER_READ):
                    try:
                        self._take(record, group)
                    except (msgspec.DecodeError, ValueError) as error:
                        group.create_task(self._bury(record, str(error)))
                # Reading what is already fetched never yields by itself.
                await asyncio.sleep(0)

    def _take(self, record: ConsumerRecord, group: asyncio.TaskGroup) -> None:
        batch = _DECODER.decode(record.value or b"")
        for id in {batch.campaign_id, *(task.vapid_key_id for task in batch.tasks)}:
            UUID(id)
        lane = self._lanes.get(batch.origin)
        if lane is None:
            lane = self._lanes[batch.origin] = Lane(self._shared, batch.origin)
            group.create_task(self._run_lane(batch.origin))
        lane.add(Chunk(record, batch, lane.service, batch.tasks, len(batch.tasks)))

    async def _run_lane(self, origin: str) -> None:
        await self._lanes[origin].run()
        del self._lanes[origin]

    async def _bury(self, record: ConsumerRecord, error: str) -> None:
        await bury(self._stores, record, error)
        self._reader.finish(record)

    def _is_full(self) -> bool:
        return self._load.waiting >= _MAX_WAITING

    def _stored(self, chunk: Chunk, count: int) -> None:
        self._load.claimed -= count
        self._settle(chunk, count)

    def _settle(self, chunk: Chunk, count: int) -> None:
        chunk.unsettled -= count
        if not chunk.unsettled:
            self._reader.finish(chunk.record)
        for lane in self._lanes.values():
            lane.wake.set()

    async def _keep_committing(self) -> None:
        while True:
            await asyncio.sleep(_COMMIT_SECONDS)
            await self._reader.commit()

    async def _let_go(self) -> None:
        """What is unclaimed is read again by the partition's next owner. What is claimed is seen through."""
        with suppress(TimeoutError):
            async with asyncio.timeout(self._stores.settings.push_timeout_seconds + _STORING_SECONDS):
                while True:
                    for lane in self._lanes.values():
                        lane.forget_waiting()
                    if not self._load.claimed:
                        return
                    await asyncio.sleep(0.005)
