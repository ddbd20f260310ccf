"""How much memory and processor time processes use while something is measured."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import psutil

_SAMPLE_SECONDS = 0.25


@dataclass
class Usage:
    peak_memory_mb: int = 0
    cpu_seconds: float = 0


class _Family:
    """A process and its descendants: PostgreSQL and nginx work in their children."""

    def __init__(self, pid: int) -> None:
        self.usage = Usage()
        self._head = psutil.Process(pid)
        self._members: list[psutil.Process] = []
        self.find_members()
        self._cpu_before = self.cpu_seconds()

    def find_members(self) -> None:
        with suppress(psutil.NoSuchProcess):
            self._members = [self._head, *self._head.children(recursive=True)]

    def sample_memory(self) -> None:
        for member in self._members:
            with suppress(psutil.NoSuchProcess):
                resident = round(member.memory_info().rss / 1e6)
                self.usage.peak_memory_mb = max(self.usage.peak_memory_mb, resident)

    def cpu_seconds(self) -> float:
        total = 0.0
        for member in self._members:
            with suppress(psutil.NoSuchProcess):
                times = member.cpu_times()
                total += times.user + times.system + times.children_user + times.children_system
        return total

    def finish(self) -> None:
        self.find_members()
        self.sample_memory()
        self.usage.cpu_seconds = round(self.cpu_seconds() - self._cpu_before, 2)


@contextmanager
def measuring(pids: Mapping[str, int]) -> Iterator[dict[str, Usage]]:
    """The figures are complete once the block has ended. Memory is that of a family's largest member."""
    families = {name: _Family(pid) for name, pid in pids.items()}
    ended = threading.Event()

    def sample() -> None:
        while not ended.wait(_SAMPLE_SECONDS):
            for family in families.values():
                family.sample_memory()

    sampler = threading.Thread(target=sample)
    sampler.start()
    try:
        yield {name: family.usage for name, family in families.items()}
    finally:
        ended.set()
        sampler.join()
        for family in families.values():
            family.finish()
