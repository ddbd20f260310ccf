"""A stack's data folder: who holds it, and the small files that describe it."""

import fcntl
import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from pushbooster.stack.errors import StackError

DEFAULT_FOLDER = Path(".data/main")
DEMO_FOLDER = Path(".data/demo")


@dataclass
class Status:
    ready: bool = False
    admin_url: str | None = None
    public_url: str | None = None
    temporal_url: str | None = None
    mail_url: str | None = None
    service_urls: dict[str, str] = field(default_factory=dict)
    supervisor_pid: int | None = None
    processes: dict[str, int] = field(default_factory=dict)


class DataFolder:
    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self.run = self.path / "run"
        self.logs = self.path / "logs"
        self._lock = self.run / "supervisor.lock"
        self._status = self.run / "status.json"
        self._environment = self.run / "environment.json"

    @contextmanager
    def held(self) -> Iterator[None]:
        """Make this process the folder's one supervisor."""
        for folder in (self.path, self.run, self.logs):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with self._lock.open("a") as lock:
            # `status` takes the lock for an instant to see whether anybody has it.
            deadline = time.monotonic() + 0.5
            while not try_lock(lock.fileno()):
                if time.monotonic() > deadline:
                    raise StackError(f"Push Booster is already running in {self.path}.")
                time.sleep(0.02)
            self._environment.unlink(missing_ok=True)
            self.publish_status(Status(supervisor_pid=os.getpid()))
            try:
                yield
            finally:
                self._status.unlink(missing_ok=True)

    def is_running(self) -> bool:
        return is_locked(self._lock)

    def store_folder(self, name: str) -> Path:
        folder = self.path / name
        folder.mkdir(mode=0o700, exist_ok=True)
        return folder

    def status(self) -> Status:
        return Status(**read_json(self._status)) if self.is_running() else Status()

    def publish_status(self, status: Status) -> None:
        write_json(self._status, asdict(status))

    def environment(self) -> dict[str, str]:
        """The running stack's `PUSHBOOSTER_*` variables."""
        environment = read_json(self._environment) if self.is_running() else {}
        if not environment:
            raise StackError(f"Push Booster is not running in {self.path}. Start it with `pushbooster up`.")
        return environment

    def publish_environment(self, environment: dict[str, str]) -> None:
        write_json(self._environment, environment)


def default_folder() -> DataFolder:
    """The demo's folder while only the demo runs, otherwise the main one."""
    main, demo = DataFolder(DEFAULT_FOLDER), DataFolder(DEMO_FOLDER)
    return demo if demo.is_running() and not main.is_running() else main


def try_lock(descriptor: int, kind: int = fcntl.LOCK_EX) -> bool:
    try:
        fcntl.flock(descriptor, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def is_locked(path: Path) -> bool:
    if not path.exists():
        return False
    with path.open() as file:
        return not try_lock(file.fileno(), fcntl.LOCK_SH)


def read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except FileNotFoundError:
        return {}
    except (ValueError, TypeError) as error:
        raise StackError(f"{path} is damaged: {error}") from error


def write_json(path: Path, content: dict[str, Any]) -> None:
    write_private(path, json.dumps(content, indent=2) + "\n")


def write_private(path: Path, text: str) -> None:
    """Replace a file whole, readable by its owner alone."""
    draft = path.with_name(f"{path.name}.new")
    draft.touch(0o600)
    with draft.open("w") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
