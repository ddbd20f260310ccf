"""Queueing one stream of a launch, only a little ahead of the senders."""

import asyncio
import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from uuid import UUID

import numpy as np

from core.campaigns.resource import CampaignView
from core.caps.counters import CampaignCounters
from core.delivery.catalog import Catalog
from core.delivery.expiry import staleness
from core.launches.creatives import add_words, choose_creatives
from core.launches.live_state import LiveState
from core.launches.obstacles import find_obstacle, uncapped_creatives
from core.launches.recipients import MAX_LISTED_ROWS, queue_tasks, read_recipients
from core.service.metrics import TASKS_QUEUED
from core.stores import Stores, topics
from core.stores.offsets import committed_offsets, has_passed
from core.stores.publishing import Offsets
from models.workflows import FanOutResult, Obstacle, Snapshot, Stream

# The workflow gets its cursor back this often.
_TURN_SECONDS = 30
_AHEAD_SECONDS = 1.0
_MIN_AHEAD_ROWS = 2000
_PACED_PAGE_SECONDS = 0.25
_POLL_SECONDS = 0.05
_SCAN_ROWS = 100_000


@dataclass
class _Page:
    start: int
    end: int
    unclaimed: int
    offsets: Offsets


def stream_rate(campaign: CampaignView, stream: Stream, total: int) -> float:
    """The stream's part of the launch's pace, in rows a second."""
    spread = total / campaign.spread_seconds if campaign.spread_seconds else math.inf
    return min(campaign.rate_per_second or math.inf, spread) * (stream.end - stream.start) / total


class FanOut:
    """Rows that are claimed already are passed over, so repeating any part of it repeats no push."""

    def __init__(self, stores: Stores, catalog: Catalog, snapshot: Snapshot, stream: Stream) -> None:
        self._stores, self._catalog, self._snapshot, self._stream = stores, catalog, snapshot, stream
        self._state = LiveState(stores.redis, snapshot.number)
        self._cursor = stream.cursor
        self._pages: list[_Page] = []
        # Claims of about the last second, which is how many rows may wait in the queue.
        self._recent_claims = 0.0
        self._measured_at = self._next_page_at = self._offsets_read_at = time.monotonic()

    async def run(self) -> FanOutResult:
        deadline = time.monotonic() + _TURN_SECONDS
        while self._cursor < self._stream.end:
            if obstacle := await find_obstacle(self._stores, self._catalog, self._snapshot):
                return FanOutResult(self._cursor, obstacle)
            ahead = max(_MIN_AHEAD_ROWS, self._recent_claims)
            if await self._backlog() >= ahead or time.monotonic() < self._next_page_at:
                await asyncio.sleep(_POLL_SECONDS)
            elif time.monotonic() > deadline:
                break
            elif obstacle := await self._queue_page(min(int(ahead), self._stores.settings.fanout_page_rows)):
                return FanOutResult(self._cursor, obstacle)
        return FanOutResult(self._cursor)

    async def _queue_page(self, size: int) -> Obstacle | None:
        started = time.monotonic()
        entry = await self._catalog.campaigns.get(self._snapshot.campaign_id)
        assert entry is not None
        if staleness(entry, self._snapshot.send_until, time.time()):
            await self._drop_page(entry.campaign, size)
            return None
        rate = stream_rate(entry.campaign, self._stream, self._snapshot.total)
        rows, end = await self._unclaimed_rows(math.ceil(min(size, rate * _PACED_PAGE_SECONDS)))
        if rows:
            counters = CampaignCounters(entry, await self._catalog.settings(), int(time.time()))
            offered = await uncapped_creatives(self._stores, entry, counters)
            if isinstance(offered, Obstacle):
                return offered
            recipients = await read_recipients(self._stores, self._snapshot, rows)
            tasks = [task for _, task in recipients]
            await choose_creatives(
                self._stores, self._snapshot, entry, offered, counters.time.day_start, tasks
            )
            await add_words(self._stores, self._snapshot, entry, tasks)
            offsets = await queue_tasks(self._stores, self._snapshot, entry.campaign, recipients)
            self._pages.append(_Page(rows[0], rows[-1] + 1, len(rows), offsets))
            self._next_page_at = max(self._next_page_at, started - 2 * _POLL_SECONDS) + len(rows) / rate
            TASKS_QUEUED.inc(len(rows))
        self._cursor = end
        return None

    async def _drop_page(self, campaign: CampaignView, size: int) -> None:
        """Senders give these rows their outcome. The past deadline stands even if the expiry is moved."""
        rows, end = await self._unclaimed_rows(size)
        if rows:
            recipients = await read_recipients(self._stores, self._snapshot, rows)
            for _, task in recipients:
                task.creative_id = str(UUID(int=0))
            offsets = await queue_tasks(
                self._stores, replace(self._snapshot, send_until=1), campaign, recipients
            )
            self._pages.append(_Page(rows[0], rows[-1] + 1, len(rows), offsets))
        self._cursor = end

    async def _unclaimed_rows(self, size: int) -> tuple[Sequence[int], int]:
        """The next of them, and the cursor that follows."""
        end = min(self._cursor + _SCAN_ROWS, self._stream.end)
        claims = np.frombuffer(await self._state.claims(self._cursor, end), np.uint8)
        found = np.flatnonzero(claims == 0)[:size] + self._cursor
        if not len(found):
            return [], end
        if found[-1] - found[0] >= len(found):
            found = found[:MAX_LISTED_ROWS]
        return found.tolist(), int(found[-1]) + 1

    async def _backlog(self) -> int:
        now = time.monotonic()
        self._recent_claims *= math.exp((self._measured_at - now) / _AHEAD_SECONDS)
        self._measured_at = now
        for page in self._pages:
            unclaimed = (await self._state.claims(page.start, page.end)).count(0)
            self._recent_claims += page.unclaimed - unclaimed
            page.unclaimed = unclaimed
        self._pages = [page for page in self._pages if page.unclaimed]
        if self._pages and now - self._offsets_read_at > 0.5:
            # Tasks that a sender dropped are never claimed. Reconciliation queues them again.
            committed = await committed_offsets(self._stores, topics.SENDERS)
            self._pages = [page for page in self._pages if not has_passed(committed, page.offsets)]
            self._offsets_read_at = now
        return sum(page.unclaimed for page in self._pages)
