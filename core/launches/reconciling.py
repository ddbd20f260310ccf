"""Comparing a launch's claims with its stored results, and closing the gaps."""

import time
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.caps.counters import CampaignCounters
from core.delivery.catalog import Catalog
from core.launches.creatives import add_words, choose_creatives
from core.launches.live_state import LiveState
from core.launches.obstacles import LOST, find_obstacle
from core.launches.recipients import MAX_LISTED_ROWS, Recipient, queue_tasks, read_recipients
from core.stores import Stores, clickhouse, topics
from core.stores.offsets import wait_until_consumed, wait_until_written
from core.stores.publishing import Outgoing, publish
from models.base import utc_now
from models.messages import MAX_BATCH_TASKS, Attempt, AttemptBatch, Outcome
from models.workflows import Reckoning, Snapshot

_SLICE_ROWS = 1_000_000
# A retry this late was dropped on its way, as happens during a pause.
_OVERDUE_SECONDS = 2

_LATEST = """
SELECT row, max(attempt), argMax(if(outcome = 'retry', retry_at, 0), (attempt, certainty))::UInt32
FROM push_attempts WHERE launch = {launch:UInt32} AND row >= {start:UInt64} AND row < {end:UInt64}
GROUP BY row SETTINGS optimize_aggregation_in_order = 1
"""
_LATEST_ROW = np.dtype([("row", "<u8"), ("attempt", "u1"), ("retry_at", "<u4")])
_FIRST_ATTEMPTS = """
SELECT row, creative_id, toUnixTimestamp(at) FROM push_attempts FINAL
WHERE launch = {launch:UInt32} AND row IN {rows:Array(UInt64)} AND attempt = 1
"""


@dataclass
class _Slice:
    """For each row from `start` on: its last attempt with a result, and when that asked to be retried."""

    start: int
    attempts: NDArray[np.uint8]
    retry_at: NDArray[np.uint32]


class Reconciler:
    def __init__(self, stores: Stores, catalog: Catalog, snapshot: Snapshot) -> None:
        self._stores, self._catalog, self._snapshot = stores, catalog, snapshot
        self._state = LiveState(stores.redis, snapshot.number)
        self._starts = range(0, snapshot.total, _SLICE_ROWS)

    async def run(self, cancelled: bool) -> Reckoning:
        """Queues overdue retries again, or gives them up if the launch is `cancelled`."""
        await self._wait_for_senders()
        claims = [await self._state.claims(start, self._end_of(start)) for start in self._starts]
        lost = not (await self._state.flags()).is_open
        # Once the senders and the writer have passed this moment, a claim with no result will get none.
        await self._wait_for_senders()
        await wait_until_written(self._stores, topics.RESULTS)
        obstacle = LOST if lost else await find_obstacle(self._stores, self._catalog, self._snapshot)
        reckoning = Reckoning(obstacle=obstacle)
        for start, claimed in zip(self._starts, claims, strict=True):
            stored = await self._read(start)
            if lost:
                unsettled = (stored.attempts == 0) | (stored.retry_at > 0)
                await self._presume(stored, unsettled, stored.attempts + 1, "unknown", "claims_lost")
            else:
                await self._compare(stored, np.frombuffer(claimed, np.uint8), cancelled, reckoning)
        await wait_until_written(self._stores, topics.RESULTS)
        # Lost only since the claims were read, the launch still needs the other kind of reckoning.
        return await self.run(cancelled) if obstacle is LOST and not lost else reckoning

    async def _wait_for_senders(self) -> None:
        await wait_until_consumed(self._stores, topics.SENDERS, topics.TASKS)

    async def _compare(
        self, stored: _Slice, claimed: NDArray[np.uint8], cancelled: bool, reckoning: Reckoning
    ) -> None:
        await self._presume(stored, claimed > stored.attempts, claimed, "unknown", "sender_lost")
        reckoning.unclaimed += int(np.count_nonzero((claimed == 0) & (stored.attempts == 0)))
        waiting = (stored.retry_at > 0) & (stored.attempts >= claimed)
        if cancelled:
            await self._presume(stored, waiting, stored.attempts + 1, "fail", "cancelled")
            return
        reckoning.waiting_retries += int(np.count_nonzero(waiting))
        if waiting.any():
            now = time.time()
            last = float(stored.retry_at[waiting].max()) - now
            reckoning.seconds_to_last_retry = max(reckoning.seconds_to_last_retry, last)
            if reckoning.obstacle is None:
                await self._requeue(stored, waiting & (stored.retry_at < now - _OVERDUE_SECONDS))

    async def _read(self, start: int) -> _Slice:
        end = self._end_of(start)
        parameters = {"launch": self._snapshot.number, "start": start, "end": end}
        client = await self._stores.clickhouse()
        found = np.frombuffer(await client.raw_query(_LATEST, parameters, fmt="RowBinary"), _LATEST_ROW)
        stored = _Slice(start, np.zeros(end - start, np.uint8), np.zeros(end - start, np.uint32))
        stored.attempts[found["row"] - start] = found["attempt"]
        stored.retry_at[found["row"] - start] = found["retry_at"]
        return stored

    async def _presume(
        self,
        stored: _Slice,
        chosen: NDArray[np.bool_],
        attempts: NDArray[np.uint8],
        outcome: Outcome,
        reason: str,
    ) -> None:
        snapshot = self._snapshot
        for rows in _pages(stored, chosen):
            results = [
                Attempt(
                    launch=snapshot.number,
                    row=task.row,
                    attempt=int(attempts[task.row - stored.start]),
                    at=snapshot.launched_at,
                    outcome=outcome,
                    reason=reason,
                    status=0,
                    retry_at=0,
                    presumed=True,
                    campaign_id=snapshot.campaign_id,
                    creative_id=task.creative_id,
                    subscriber_id=task.subscriber_id,
                    profile=task.profile,
                )
                for _, task in await self._recipients(rows)
            ]
            parts = (results[at : at + MAX_BATCH_TASKS] for at in range(0, len(results), MAX_BATCH_TASKS))
            batches = (AttemptBatch(snapshot.launched_at, part) for part in parts)
            await publish(self._stores, (Outgoing(topics.RESULTS, batch) for batch in batches))

    async def _requeue(self, stored: _Slice, chosen: NDArray[np.bool_]) -> None:
        entry = await self._catalog.campaigns.get(self._snapshot.campaign_id)
        assert entry is not None
        for rows in _pages(stored, chosen):
            recipients = await self._recipients(rows)
            for _, task in recipients:
                task.failures = int(stored.attempts[task.row - stored.start])
                task.attempt = task.failures + 1
            await add_words(self._stores, self._snapshot, entry, [task for _, task in recipients])
            await queue_tasks(self._stores, self._snapshot, entry.campaign, recipients)
            # Like the fan-out, this must not bury other launches.
            await self._wait_for_senders()

    async def _recipients(self, rows: list[int]) -> list[Recipient]:
        """With the creative and time of their first attempt, or else the creative they would get now."""
        number = self._snapshot.number
        parameters = {"launch": number, "rows": rows}
        found = await clickhouse.select(self._stores, tuple[int, str, int], _FIRST_ATTEMPTS, parameters)
        firsts = {row: (creative_id, at) for row, creative_id, at in found}
        entry = await self._catalog.campaigns.get(self._snapshot.campaign_id)
        assert entry is not None
        recipients = await read_recipients(self._stores, self._snapshot, rows)
        for _, task in recipients:
            task.creative_id, task.first_at = firsts.get(task.row, ("", 0))
        now = utc_now()
        today = CampaignCounters(entry, await self._catalog.settings(), int(now.timestamp())).time.day_start
        offered = entry.offered(now) or list(entry.creatives.values())[:1]
        untried = [task for _, task in recipients if not task.creative_id]
        await choose_creatives(self._stores, self._snapshot, entry, offered, today, untried)
        return recipients

    def _end_of(self, start: int) -> int:
        return min(start + _SLICE_ROWS, self._snapshot.total)


def _pages(stored: _Slice, chosen: NDArray[np.bool_]) -> list[list[int]]:
    rows = np.flatnonzero(chosen) + stored.start
    return [rows[at : at + MAX_LISTED_ROWS].tolist() for at in range(0, len(rows), MAX_LISTED_ROWS)]
