"""Who is on the suppression lists: as a condition for snapshots, and as a test for the hot paths."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from ipaddress import IPv6Address, ip_network

from pydantic import BaseModel
from sqlmodel import select
from sqlmodel.ext.asyncio.session import AsyncSession

from core.audiences.sql import Condition, one_of
from core.security.client_address import Address
from models.creatives import Suppression
from models.messages import Profile

# Escaped, a list still has to fit the 128 KB that ClickHouse takes in one parameter.
_PARAMETER_BYTES = 60_000
_IPV4_IN_IPV6 = 0xFFFF << 32


class Suppressed(BaseModel):
    """False when the lists are empty."""

    subscribers: frozenset[str] = frozenset()
    subids: frozenset[str] = frozenset()
    # Each is a source's id and a subid, with a space between.
    placements: frozenset[str] = frozenset()
    ip_ranges: frozenset[str] = frozenset()

    def __bool__(self) -> bool:
        return bool(self.subscribers or self.subids or self.placements or self.ip_ranges)

    def covers(self, subscriber_id: str, profile: Profile) -> bool:
        return (
            subscriber_id in self.subscribers
            or profile.subid in self.subids
            or f"{profile.source_id} {profile.subid}" in self.placements
        )

    def holds(self, address: Address) -> bool:
        number = _as_ipv6(address)
        return any(number >> free << free in starts for free, starts in self._range_starts.items())

    def condition(self) -> Condition:
        """On `subscribers_current`, where the address is the one that the subscriber last reported from."""
        lists = {
            "toString(subscriber_id)": sorted(self.subscribers),
            "subid": sorted(self.subids),
            "concat(toString(source_id), ' ', subid)": sorted(self.placements),
        }
        tests = [(column, "String", values) for column, values in lists.items()]
        for free, starts in self._range_starts.items():
            start = f"IPv6CIDRToRange(toIPv6OrDefault(ip), {128 - free}).1"
            tests.append((start, "IPv6", [str(IPv6Address(number)) for number in starts]))
        parts = [(column, kind, part) for column, kind, values in tests for part in _parts(values)]
        return one_of(
            Condition(f"{column} IN {{suppressed_{at}:Array({kind})}}", {f"suppressed_{at}": part})
            for at, (column, kind, part) in enumerate(parts)
        )

    @cached_property
    def _range_starts(self) -> dict[int, set[int]]:
        """By how many bits of an address the ranges leave free."""
        starts = defaultdict(set)
        for network in map(ip_network, self.ip_ranges):
            starts[network.max_prefixlen - network.prefixlen].add(_as_ipv6(network.network_address))
        return dict(starts)


def _as_ipv6(address: Address) -> int:
    return int(address) | (_IPV4_IN_IPV6 if address.version == 4 else 0)


def _parts(values: Sequence[str]) -> Iterator[list[str]]:
    part: list[str] = []
    size = 0
    for value in values:
        if (size := size + len(value.encode()) + 2) > _PARAMETER_BYTES:
            yield part
            part, size = [], len(value.encode())
        part.append(value)
    if part:
        yield part


async def load_suppressed(session: AsyncSession) -> Suppressed:
    lists: dict[str, list[str]] = defaultdict(list)
    for kind, value, source_id in await session.exec(
        select(Suppression.kind, Suppression.value, Suppression.source_id)
    ):
        lists["placements" if source_id else f"{kind}s"].append(
            f"{source_id} {value}" if source_id else value
        )
    return Suppressed.model_validate(lists)
