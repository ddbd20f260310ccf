"""A push service that throttles, fails, hangs and resets on a seeded plan, and logs what it accepted."""

import asyncio
import random
import time
from collections import Counter
from typing import Self, cast

import httptools

from pushbooster.stack.ports import LOOPBACK, free_port

HANG, RESET = -1, -2
# Hanging and resetting come after the push was accepted, which is what tempts a sender to repeat it.
ACCEPTING = (201, HANG, RESET)

_SHARES = {429: 0.005, 503: 0.005, 410: 0.001, 403: 0.001, HANG: 0.0005, RESET: 0.0005}
_ANSWERS, _WEIGHTS = [*_SHARES, 201], [*_SHARES.values(), 1 - sum(_SHARES.values())]
_LATENCY_SECONDS = 0.02
_THROTTLED_PER_SECOND = 2000


class UnrulyService:
    """`last` has each recipient's latest answer, and `accepted` how many pushes it got."""

    def __init__(self) -> None:
        self.port = free_port()
        self.origin = f"http://{LOOPBACK}:{self.port}"
        self.gone: set[int] = set()
        self.begin(0)

    def endpoint(self, group: str, recipient: int) -> str:
        return f"{self.origin}/push/{group}/{recipient}"

    def begin(self, seed: int) -> None:
        """Start a new log."""
        self.last: dict[int, int] = {}
        self.accepted: Counter[int] = Counter()
        self.answers: Counter[int] = Counter()
        self._random = random.Random(seed)
        self._throttled_until = 0.0
        self._per_second: Counter[int] = Counter()

    def throttle(self, seconds: float) -> None:
        self._throttled_until = time.monotonic() + seconds

    def answer(self, recipient: int) -> int:
        now = time.monotonic()
        self._per_second[int(now)] += 1
        [answer] = self._random.choices(_ANSWERS, _WEIGHTS)
        if now < self._throttled_until and self._per_second[int(now)] > _THROTTLED_PER_SECOND:
            answer = 429
        if answer == 410 or recipient in self.gone:
            self.gone.add(recipient)
            answer = 410
        self.last[recipient] = answer
        self.answers[answer] += 1
        self.accepted[recipient] += answer in ACCEPTING
        return answer

    async def __aenter__(self) -> Self:
        loop = asyncio.get_running_loop()
        self._server = await loop.create_server(lambda: _Connection(self), LOOPBACK, self.port, backlog=4096)
        return self

    async def __aexit__(self, *_: object) -> None:
        self._server.close()


class _Connection(asyncio.Protocol):
    def __init__(self, service: UnrulyService) -> None:
        self._service, self._path = service, b""
        self._parser = httptools.HttpRequestParser(self)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        self._parser.feed_data(data)

    def on_url(self, part: bytes) -> None:
        self._path += part

    def on_message_complete(self) -> None:
        answer = self._service.answer(int(self._path.rpartition(b"/")[2]))
        self._path = b""
        if answer == RESET:
            self._transport.abort()
        elif answer != HANG:
            asyncio.get_running_loop().call_later(_LATENCY_SECONDS, self._reply, answer)

    def _reply(self, status: int) -> None:
        if not self._transport.is_closing():
            wait = b"Retry-After: 1\r\n" if status == 429 else b""
            self._transport.write(b"HTTP/1.1 %d -\r\n%bContent-Length: 0\r\n\r\n" % (status, wait))
