"""Storing what came of pushes, in an order that a crash at any point cannot turn into a double push."""

import asyncio
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from time import time

from msgspec.structs import replace

from core.delivery.answers import Judgement, may_attempt, tier_for
from core.delivery.expiry import CONTENT_EXPIRED, TOO_LATE
from core.launches.live_state import LiveState
from core.service.metrics import DEAD_LETTERS, PUSH_ATTEMPTS
from core.stores import Stores, topics
from core.stores.optional_redis import unless_away
from core.stores.outages import outlast_outages
from core.stores.publishing import Outgoing, publish
from core.subscribers.changes import Left, change_record
from core.subscribers.departures import note_departures
from models.messages import MAX_BATCH_TASKS, Attempt, AttemptBatch, Task
from workers.sender.work import Chunk

_GATHER_SECONDS = 0.002
# These are not the push service's doing, so they do not make a launch pause itself.
_HARMLESS_FAILURES = ("left", CONTENT_EXPIRED, TOO_LATE)


@dataclass
class _Pending:
    attempts: defaultdict[Chunk, list[Attempt]] = field(default_factory=lambda: defaultdict(list))
    departures: list[Left] = field(default_factory=list)
    retries: defaultdict[tuple[Chunk, int], list[Task]] = field(default_factory=lambda: defaultdict(list))


class Outbox:
    """`stored` is called with each chunk and the number of its results that the broker now has."""

    def __init__(self, stores: Stores, stored: Callable[[Chunk, int], None]) -> None:
        self._stores, self._stored = stores, stored
        self._pending = _Pending()
        self._has_work = asyncio.Event()

    def settle(
        self, chunk: Chunk, task: Task, at: float, judgement: Judgement, status: int = 0, retry_at: int = 0
    ) -> None:
        """`at` is when the task was claimed."""
        batch = chunk.batch
        outcome, reason = judgement
        if outcome == "gone":
            self._pending.departures.append(
                Left(task.subscriber_id, "invalid", datetime.fromtimestamp(at, UTC))
            )
        self._pending.attempts[chunk].append(
            Attempt(
                *(batch.launch, task.row, task.attempt, int(at), outcome, reason, status, retry_at, False),
                *(batch.campaign_id, task.creative_id, task.subscriber_id, task.profile),
            )
        )
        self._has_work.set()

    def put_off(
        self, chunk: Chunk, task: Task, at: float, reason: str, wait: float, status: int = 0, *, failed: bool
    ) -> None:
        """Try again after `wait`, unless the push's time to live has ended by then."""
        due, first_at = math.ceil(time() + wait), task.first_at or int(at)
        if 0 < chunk.batch.send_until <= due:
            self.settle(chunk, task, at, Judgement("fail", TOO_LATE), status)
        elif may_attempt(task.attempt + 1, due, first_at, chunk.batch.ttl_seconds):
            again = replace(
                task, attempt=task.attempt + 1, failures=task.failures + failed, first_at=first_at
            )
            self._pending.retries[chunk, due].append(again)
            self.settle(chunk, task, at, Judgement("retry", reason), status, due)
        else:
            self.settle(chunk, task, at, Judgement("fail", "expired"), status)

    async def run(self) -> None:
        while True:
            await self._has_work.wait()
            await asyncio.sleep(_GATHER_SECONDS)
            self._has_work.clear()
            pending, self._pending = self._pending, _Pending()
            await outlast_outages(partial(self._store, pending))
            for chunk, attempts in pending.attempts.items():
                self._stored(chunk, len(attempts))
            await self._count(pending)

    async def _store(self, pending: _Pending) -> None:
        if pending.departures:
            # Before the results, so that the launch cannot end ahead of the news that they are gone.
            await unless_away(
                note_departures(self._stores.redis, [left.subscriber_id for left in pending.departures])
            )
            await publish(self._stores, map(change_record, pending.departures))
        await publish(self._stores, _results(pending))
        # After the results: reconciliation can queue a lost retry again, but only if it knows of it.
        await publish(self._stores, [*self._retries(pending), *_dead_letters(pending)])

    def _retries(self, pending: _Pending) -> Iterator[Outgoing]:
        for (chunk, due), tasks in pending.retries.items():
            topic = topics.RETRIES[tier_for(self._stores.settings.retry_delays, due - time() - 0.5)]
            yield Outgoing(topic, replace(chunk.batch, tasks=tasks, due=due))

    async def _count(self, pending: _Pending) -> None:
        tallies: defaultdict[tuple[int, str], Counter[tuple[str, str, int]]] = defaultdict(Counter)
        for chunk, attempts in pending.attempts.items():
            tallies[chunk.batch.launch, chunk.service].update(
                [(a.outcome, a.reason, a.status) for a in attempts]
            )
        for (launch, service), tally in tallies.items():
            settled, failed, latest = 0, 0, ""
            for (outcome, reason, status), count in tally.items():
                PUSH_ATTEMPTS.labels("other" if ":" in service else service, outcome, status).inc(count)
                if outcome == "fail":
                    DEAD_LETTERS.labels(reason).inc(count)
                settled += count * (outcome not in ("retry", "skipped"))
                if outcome in ("fail", "unknown") and reason not in _HARMLESS_FAILURES:
                    failed += count
                    latest = f"ended as {reason.replace('_', ' ')}" + (f" (HTTP {status})" if status else "")
            if settled:
                state = LiveState(self._stores.redis, launch)
                await unless_away(state.note_results(service, settled, failed, latest))


def _results(pending: _Pending) -> Iterator[Outgoing]:
    by_launch: defaultdict[int, list[Attempt]] = defaultdict(list)
    for chunk, attempts in pending.attempts.items():
        by_launch[chunk.batch.launched_at] += attempts
    for launched_at, attempts in by_launch.items():
        for start in range(0, len(attempts), MAX_BATCH_TASKS):
            yield Outgoing(
                topics.RESULTS, AttemptBatch(launched_at, attempts[start : start + MAX_BATCH_TASKS])
            )


def _dead_letters(pending: _Pending) -> Iterator[Outgoing]:
    """They name their pushes by launch and row, and hold no credentials."""
    for chunk, attempts in pending.attempts.items():
        if failed := [attempt for attempt in attempts if attempt.outcome == "fail"]:
            names = ("row", "attempt", "subscriber_id", "creative_id", "reason", "status")
            pushes = [{name: getattr(attempt, name) for name in names} for attempt in failed]
            letter = {"reason": "failed", "launch": chunk.batch.launch, "origin": chunk.batch.origin}
            yield Outgoing(topics.DEAD_LETTERS, letter | {"pushes": pushes})
