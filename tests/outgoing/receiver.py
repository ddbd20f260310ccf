"""Somebody else's server, on loopback."""

import asyncio
from contextlib import asynccontextmanager
from dataclasses import dataclass
from urllib.parse import parse_qsl

from aiohttp import web

from tests.scene import eventually

DROP, HANG = "drop", "hang"


@dataclass
class Heard:
    method: str
    target: str
    headers: dict
    body: str

    @property
    def query(self):
        return dict(parse_qsl(self.target.partition("?")[2], keep_blank_values=True))


class Receiver:
    """Answers from `script`, and then with `standing`: a status, DROP, HANG, or a handler.

    It hears only what is under its own path, so that no test meets the leftovers of another.
    """

    def __init__(self, port, prefix):
        self.port, self.prefix = port, prefix
        self.url = f"http://127.0.0.1:{port}{prefix}"
        self.heard, self.script, self.standing = [], [], 200

    @asynccontextmanager
    async def serving(self):
        runner = web.ServerRunner(web.Server(self._answer, access_log=None), shutdown_timeout=0.01)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", self.port).start()
        try:
            yield self
        finally:
            await runner.cleanup()

    async def _answer(self, request):
        if not request.path.startswith(self.prefix):
            return web.Response(status=404)
        target = request.raw_path.removeprefix(self.prefix)
        self.heard.append(Heard(request.method, target, dict(request.headers), await request.text()))
        answer = self.script.pop(0) if self.script else self.standing
        if callable(answer):
            return await answer(request)
        if answer == DROP:
            request.transport.abort()
        elif answer == HANG:
            await asyncio.sleep(60)
        return web.Response(status=200 if answer in (DROP, HANG) else answer, text=f"Seen {target}")

    async def hears(self, count):
        return await eventually(lambda: self.heard, lambda heard: len(heard) >= count, 60)

    @property
    def targets(self):
        return [it.target for it in self.heard]


def redirect(to, status=302):
    async def answer(_):
        return web.Response(status=status, headers={"Location": to})

    return answer
