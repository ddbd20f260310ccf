"""Keeps one process running."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from core.settings import Settings
from pushbooster.stack.children import Child, Command
from pushbooster.stack.errors import StackError
from pushbooster.stack.terminal import say

log = logging.getLogger(__name__)

_FIRST_DELAY_SECONDS = 0.25
_LONGEST_DELAY_SECONDS = 15
# A process that lasted this long is not in a crash loop.
_STEADY_SECONDS = 30
# Room for a store to recover a lot of data after a crash.
_START_SECONDS = 600


@dataclass(frozen=True)
class Process:
    name: str
    command: Command
    probe: Callable[[Settings], Awaitable[None]] | None = None
    # Runs before every start.
    prepare: Callable[[Child], Awaitable[None]] | None = None


class Keeper:
    def __init__(
        self, process: Process, child: Child, settings: Settings, changed: Callable[[], None]
    ) -> None:
        self.name = process.name
        self.pid: int | None = None
        self.ready = False
        self._process = process
        self._child = child
        self._settings = settings
        self._changed = changed

    async def start(self) -> None:
        """Returns once the process is ready. Raises if it ends first."""
        if self._process.prepare:
            await self._process.prepare(self._child)
        self._running = await self._child.start(self._process.command)
        self._report(self._running.pid, ready=False)
        deadline = time.monotonic() + _START_SECONDS
        while not await self._answers():
            if self._running.returncode is not None:
                raise self._child.failure("ended while starting")
            if time.monotonic() > deadline:
                raise self._child.failure(f"was not ready after {_START_SECONDS} s")
        self._report(self._running.pid, ready=True)

    async def keep(self) -> None:
        """Restart the started process whenever it ends, until cancelled."""
        delay = _FIRST_DELAY_SECONDS
        while True:
            ready_since = time.monotonic()
            problem = f"{self.name} ended with code {await self._running.wait()}; see {self._child.log}"
            if time.monotonic() - ready_since > _STEADY_SECONDS:
                delay = _FIRST_DELAY_SECONDS
            while True:
                self._report(None, ready=False)
                say(f"{problem}. Restarting in {delay:g} s.")
                await asyncio.sleep(delay)
                delay = min(delay * 2, _LONGEST_DELAY_SECONDS)
                try:
                    await self.start()
                    break
                except (StackError, OSError) as error:
                    problem = str(error)
            say(f"{self.name} is back.")

    async def _answers(self) -> bool:
        if self._process.probe is None:
            return True
        await asyncio.sleep(0.15)
        try:
            await self._process.probe(self._settings)
        except Exception as error:
            log.debug("%s is not ready: %r", self.name, error)
            return False
        return self._running.returncode is None

    def _report(self, pid: int | None, ready: bool) -> None:
        self.pid, self.ready = pid, ready
        self._changed()
