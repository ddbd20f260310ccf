"""Counting DSPs' answers. A row for each would outnumber every other fact, so each process sums its own."""

import asyncio
import time
from functools import partial
from uuid import uuid4

from core.dsp.configs import AUCTION_MILLISECONDS
from core.service.metrics import DSP_ANSWERS
from core.stores import Stores, topics
from core.stores.outages import outlast_outages
from core.stores.publishing import Outgoing, publish
from models.dsp import Tally

LATENCY_STEP = 10

_STEPS = AUCTION_MILLISECONDS // LATENCY_STEP + 1
_GATHER_SECONDS = 1


class Tallies:
    def __init__(self, stores: Stores) -> None:
        self._stores, self._process = stores, str(uuid4())
        self._counts: dict[tuple[str, int, str, str], Tally] = {}
        self._unsent: set[tuple[str, int, str, str]] = set()
        self._sending: asyncio.Task[None] | None = None

    def count(
        self, dsp_id: str, campaign_id: str, outcome: str, problem: str, milliseconds: int | None
    ) -> None:
        key = (dsp_id, int(time.time()) // 60 * 60, campaign_id, outcome)
        tally = self._counts.get(key) or self._counts.setdefault(
            key, Tally(*key, self._process, 0, [0] * _STEPS, "")
        )
        tally.requests, tally.problem = tally.requests + 1, problem
        if milliseconds is not None:
            tally.latencies[min(milliseconds // LATENCY_STEP, _STEPS - 1)] += 1
        DSP_ANSWERS.labels(outcome).inc()
        self._unsent.add(key)
        if self._sending is None or self._sending.done():
            self._sending = asyncio.create_task(self._send())

    async def _send(self) -> None:
        while self._unsent:
            await asyncio.sleep(_GATHER_SECONDS)
            records = [Outgoing(topics.DSP_EVENTS, self._counts[key]) for key in self._unsent]
            self._unsent, recent = set(), time.time() - 120
            self._counts = {key: tally for key, tally in self._counts.items() if tally.minute > recent}
            await outlast_outages(partial(publish, self._stores, records))
