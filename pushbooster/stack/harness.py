"""A real stack for tests and benchmarks to run against."""

import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from types import MappingProxyType
from typing import Any

from pushbooster.stack.configuration import other_variables, settings_from
from pushbooster.stack.errors import StackError
from pushbooster.stack.folder import DataFolder
from pushbooster.stack.ports import free_port

__all__ = ["COMMAND", "RunningStack", "free_port", "running_stack"]

COMMAND = (sys.executable, "-m", "pushbooster")
# A first start downloads the stores.
_READY_SECONDS = 900


class RunningStack:
    """The stack that is running in `data`. `env` holds its `PUSHBOOSTER_*` variables."""

    def __init__(self, data: Path) -> None:
        self._folder = DataFolder(data)
        self.data = self._folder.path
        self.env = self._folder.environment()
        self.settings = settings_from(self.env)
        status = self._folder.status()
        self.admin_url = status.admin_url or self.settings.admin_url
        self.public_url = status.public_url or self.settings.public_url

    def status(self) -> dict[str, Any]:
        """What `pushbooster status --json` prints."""
        return asdict(self._folder.status())

    def token(self) -> str:
        """A new admin Bearer token."""
        return subprocess.check_output([*COMMAND, "token", "--data", self.data], text=True).strip()


@contextmanager
def running_stack(
    data: Path,
    env: Mapping[str, str] = MappingProxyType({}),
    stores_only: bool = False,
    demo: bool = False,
    port: int | None = None,
) -> Iterator[RunningStack]:
    """Run `pushbooster up` or `demo` on free ports. Its output goes to `logs/up.log` in `data`.

    The caller's own `PUSHBOOSTER_*` variables are left out: they may name stores with real data.
    """
    folder = DataFolder(data)
    folder.logs.mkdir(mode=0o700, parents=True, exist_ok=True)
    output = folder.logs / "up.log"
    arguments = ["demo" if demo else "up", f"--data={data}", f"--port={port or free_port()}"]
    arguments += ["--stores-only"] if stores_only else []
    with output.open("ab") as log:
        supervisor = subprocess.Popen(
            [*COMMAND, *arguments], env={**other_variables(), **env}, stdout=log, stderr=log
        )
    try:
        deadline = time.monotonic() + _READY_SECONDS
        while not ((status := folder.status()).ready and status.supervisor_pid == supervisor.pid):
            if supervisor.poll() is not None or time.monotonic() > deadline:
                raise StackError(f"The stack did not start:\n{output.read_text()[-4000:]}")
            time.sleep(0.1)
        yield RunningStack(data)
    finally:
        supervisor.terminate()
        supervisor.wait()
