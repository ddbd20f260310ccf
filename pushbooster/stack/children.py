"""Starting child processes, and ending them even when an earlier supervisor started them.

A child inherits a lock on `run/NAME.pid`, and the system drops that lock when the child and all its
offspring are gone. So a locked file proves that its pid is still ours, and an unlocked one that nothing
is left: a reused pid or a copied folder never gets a stranger signalled.
"""

import asyncio
import fcntl
import os
import signal
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from pushbooster.stack.configuration import other_variables
from pushbooster.stack.errors import StackError
from pushbooster.stack.folder import DataFolder, is_locked

_GRACE_SECONDS = 25
_KILL_SECONDS = 10


@dataclass(frozen=True)
class Command:
    arguments: Sequence[str | Path]
    environment: Mapping[str, str] = field(default_factory=dict)
    directory: Path | None = None
    # The user and group id to run as.
    account: tuple[int, int] | None = None
    stop_signal: signal.Signals = signal.SIGTERM
    to_terminal: bool = False


class Child:
    """The one process that runs under a name in a data folder."""

    def __init__(self, folder: DataFolder, name: str) -> None:
        self.name = name
        self.log = folder.logs / f"{name}.log"
        self._pid_file = folder.run / f"{name}.pid"

    async def start(self, command: Command, stdin: IO[bytes] | None = None) -> asyncio.subprocess.Process:
        await self.kill()
        user, group = command.account or (None, None)
        with self._pid_file.open("w") as pid_file, self.log.open("ab") as log:
            fcntl.flock(pid_file, fcntl.LOCK_EX)
            process = await asyncio.create_subprocess_exec(
                *command.arguments,
                env={**other_variables(), **command.environment},
                cwd=command.directory,
                stdin=stdin or asyncio.subprocess.DEVNULL,
                stdout=None if command.to_terminal else log,
                stderr=log,
                pass_fds=[pid_file.fileno()],
                # Ctrl-C reaches the supervisor alone, which stops its children in order.
                start_new_session=True,
                umask=0o077,
                user=user,
                group=group,
                extra_groups=[] if command.account else None,
            )
            pid_file.write(f"{process.pid} {command.stop_signal}")
        return process

    async def run(self, command: Command, stdin: IO[bytes] | None = None) -> None:
        """Run a set-up step to its end."""
        if await (await self.start(command, stdin)).wait():
            raise self.failure("could not be set up")

    def is_alive(self) -> bool:
        return is_locked(self._pid_file)

    async def stop(self) -> None:
        self._signal(gently=True)
        if not await self._is_gone_within(_GRACE_SECONDS):
            await self.kill()

    async def kill(self) -> None:
        self._signal(gently=False)
        if not await self._is_gone_within(_KILL_SECONDS):
            raise StackError(f"A process of {self.name} will not end. It holds {self._pid_file} open.")

    def failure(self, what: str) -> StackError:
        lines = self.log.read_text(errors="replace").strip().splitlines() or ["(nothing)"]
        return StackError(f"{self.name} {what}. The last line of {self.log} is: {lines[-1].strip()[:300]}")

    def _signal(self, gently: bool) -> None:
        if self.is_alive() and (record := self._pid_file.read_text()):
            pid, stop_signal = map(int, record.split())
            with suppress(ProcessLookupError):
                if gently:
                    os.kill(pid, stop_signal)
                else:
                    os.killpg(pid, signal.SIGKILL)

    async def _is_gone_within(self, seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while self.is_alive():
            if time.monotonic() > deadline:
                return False
            await asyncio.sleep(0.05)
        return True


def living_children(folder: DataFolder) -> list[Child]:
    children = [Child(folder, path.stem) for path in sorted(folder.run.glob("*.pid"))]
    return [child for child in children if child.is_alive()]
