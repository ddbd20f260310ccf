"""Sending to one push origin, at the pace that it can take. A slow lane holds up no other."""

import asyncio
import math
import time
from collections import OrderedDict, defaultdict, deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from core.delivery.answers import SUCCESS, THROTTLED, Judgement, backoff, judge_answer, judge_silence
from core.delivery.expiry import content_ends, staleness
from core.delivery.throttle import Admission, Throttle
from core.launches.obstacles import hold_reason
from core.launches.snapshot import service_name
from core.stores import Stores
from core.stores.optional_redis import unless_away
from core.stores.outages import outlast_outages
from core.webpush.endpoints import provider_of
from models.messages import MAX_BATCH_TASKS, Task
from workers.sender.dispatcher import Dispatcher, Ticket
from workers.sender.outbox import Outbox
from workers.sender.transport import Answer, Options, Transport
from workers.sender.work import MAX_CLAIMED, SHARED_CLAIMED, Chunk, Load

# A waiting task holds back its partition's offset, so after this long it moves to a retry topic.
_PATIENCE_SECONDS = 20
_PATIENCE_WHEN_FULL_SECONDS = 5
# In flight is what the service has answered in about this long, so that a pause is felt soon.
_WINDOW_SECONDS = 0.7
_TICK_SECONDS = 0.1
_IDLE_SECONDS = 60


@dataclass(frozen=True)
class Shared:
    """What a sender's lanes have in common. `dropped` settles tasks that were not claimed."""

    stores: Stores
    dispatcher: Dispatcher
    outbox: Outbox
    load: Load
    dropped: Callable[[Chunk, int], None]
    intake_is_full: Callable[[], bool]


class Lane:
    def __init__(self, shared: Shared, origin: str) -> None:
        settings = shared.stores.settings
        self._shared, self._load, self._outbox = shared, shared.load, shared.outbox
        self._provider = provider_of(origin, settings.extra_push_origins) or "other"
        self.service = service_name(origin, self._provider)
        self._transport = Transport(Options.of(settings, self._provider), self._answered)
        self._throttle = Throttle(shared.stores.redis, origin)
        # Launches take turns, so that a small one is not stuck behind a huge one.
        self._queues: OrderedDict[int, deque[Chunk]] = OrderedDict()
        self._resting: dict[int, float] = {}
        self._in_flight = 0
        self._window = 0.0
        self._ticked_at = self._busy_at = time.monotonic()
        self.wake = asyncio.Event()

    def add(self, chunk: Chunk, *, first: bool = False) -> None:
        queue = self._queues.setdefault(chunk.batch.launch, deque())
        (queue.appendleft if first else queue.append)(chunk)
        self._load.waiting += len(chunk.waiting)
        self.wake.set()

    def forget_waiting(self) -> None:
        self._load.waiting -= sum(len(chunk.waiting) for queue in self._queues.values() for chunk in queue)
        self._queues.clear()

    async def run(self) -> None:
        """Returns when the lane has long had nothing to do."""
        try:
            async with asyncio.TaskGroup() as group:
                while self._queues or self._in_flight or time.monotonic() - self._busy_at < _IDLE_SECONDS:
                    self.wake.clear()
                    while found := self._next():
                        count = len(found[0].waiting)
                        self._load.waiting -= count
                        self._reserve(count)
                        group.create_task(self._dispatch(*found))
                    with suppress(TimeoutError):
                        async with asyncio.timeout(_TICK_SECONDS):
                            await self.wake.wait()
                    await unless_away(self._throttle.adapt())
        finally:
            self._transport.close()

    def _next(self) -> tuple[Chunk, bool] | None:
        """A chunk to claim now, and whether it has waited too long to be sent."""
        now = time.monotonic()
        self._window *= math.exp((self._ticked_at - now) / _WINDOW_SECONDS)
        self._ticked_at = now
        if self._load.claimed >= MAX_CLAIMED:
            return None
        has_room = self._in_flight < MAX_BATCH_TASKS or (
            self._in_flight < self._window and self._load.claimed < SHARED_CLAIMED
        )
        patience = _PATIENCE_WHEN_FULL_SECONDS if self._shared.intake_is_full() else _PATIENCE_SECONDS
        for launch, queue in self._queues.items():
            may_go = has_room and self._resting.get(launch, 0) <= now
            overdue = now - queue[0].arrived > patience
            if may_go or overdue:
                chunk, self._busy_at = queue.popleft(), now
                self._resting.pop(launch, None)
                self._queues.move_to_end(launch)
                if not queue:
                    del self._queues[launch]
                return chunk, not may_go
        return None

    def _reserve(self, count: int) -> None:
        self._in_flight += count
        self._load.claimed += count

    async def _dispatch(self, chunk: Chunk, overdue: bool) -> None:
        shared, tasks = self._shared, chunk.waiting
        catalog = shared.dispatcher.catalog
        entry = await outlast_outages(partial(catalog.campaigns.get, chunk.batch.campaign_id))
        settings = await outlast_outages(catalog.settings)
        stale = staleness(entry, chunk.batch.send_until, time.time()) if entry else ""
        if entry is None or (not stale and hold_reason(entry, settings)):
            self._reserve(-len(tasks))
            return shared.dropped(chunk, len(tasks))
        put_off = tasks if overdue else []
        if not overdue and not stale:
            sites = [task.profile.source_id for task in tasks]
            ceiling = settings.provider_rate_limits.get(self._provider, 0)
            if admission := await outlast_outages(partial(self._throttle.admit, sites, ceiling)):
                tasks, put_off = self._hold_back(chunk, admission)
        if not tasks:
            return None
        tickets, keys, dropped = await shared.dispatcher.claim(chunk, tasks, entry, settings, stale)
        if put_off:
            rows = {task.row for task in put_off}
            await self._put_off([ticket for ticket in tickets if ticket[1].row in rows])
            tickets = [ticket for ticket in tickets if ticket[1].row not in rows]
        requests = shared.dispatcher.requests(tickets, keys, content_ends(entry))
        self._in_flight -= len(tasks) - len(requests)
        self._load.claimed -= dropped
        shared.dropped(chunk, dropped)
        self._transport.post(requests)
        self.wake.set()
        return None

    def _hold_back(self, chunk: Chunk, admission: Admission) -> tuple[list[Task], list[Task]]:
        """The tasks to claim, and those of them to put off. The others go back to wait for the throttle."""
        # Waiting for one slowed site would slow the launch's other sites too.
        mixed = admission.slowed != admission.granted.keys()
        claimed, put_off, waiting = [], [], []
        for task in chunk.waiting:
            site = task.profile.source_id
            admission.granted[site] -= 1
            if admission.granted[site] >= 0:
                claimed.append(task)
            elif mixed and site in admission.slowed:
                put_off.append(task)
            else:
                waiting.append(task)
        if waiting:
            chunk.waiting = waiting
            self._reserve(-len(waiting))
            self._resting[chunk.batch.launch] = time.monotonic() + _TICK_SECONDS
            self.add(chunk, first=True)
        return claimed + put_off, put_off

    async def _put_off(self, tickets: list[Ticket]) -> None:
        by_site = defaultdict(list)
        for ticket in tickets:
            by_site[ticket[1].profile.source_id].append(ticket)
        least = self._shared.stores.settings.retry_delays[0]
        for site, own in by_site.items():
            wait = await unless_away(self._throttle.book(site, len(own), least)) or least
            for chunk, task, at in own:
                self._outbox.put_off(chunk, task, at, "service_busy", wait, failed=False)

    def _answered(self, ticket: Ticket, answer: Answer) -> None:
        chunk, task, at = ticket
        self._in_flight -= 1
        judgement = judge_answer(answer.status) if answer.status else judge_silence(answer.was_sent)
        if judgement is SUCCESS and answer.dropped:
            judgement = Judgement("fail", "dropped")
        if judgement.outcome in ("success", "gone"):
            self._window += 1
            self._throttle.note_accepted(task.profile.source_id)
        if judgement.outcome != "retry":
            return self._outbox.settle(chunk, task, at, judgement, answer.status)
        if judgement is THROTTLED:
            self._throttle.note_refused(task.profile.source_id, answer.retry_after)
        wait = max(backoff(self._shared.stores.settings.retry_delays, task.failures), answer.retry_after)
        return self._outbox.put_off(chunk, task, at, judgement.reason, wait, answer.status, failed=True)
