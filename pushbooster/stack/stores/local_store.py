from dataclasses import dataclass

from pushbooster.stack.folder import DataFolder
from pushbooster.stack.keeper import Process
from pushbooster.stack.ports import PortBook


@dataclass(frozen=True)
class Site:
    """What a store is given to set itself up with."""

    folder: DataFolder
    ports: PortBook
    credentials: dict[str, str]


@dataclass(frozen=True)
class LocalStore:
    process: Process
    address: str
    web_url: str | None = None
