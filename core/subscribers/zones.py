"""What a browser's time zone tells, from the IANA database."""

from bisect import bisect_left
from datetime import datetime
from functools import cache
from importlib.resources import files
from typing import Any

from core.caps.clock import utc_offset

# Old names that browsers still report, and that the database links to a zone in another country.
_RENAMED = {
    "Africa/Asmera": "ER",
    "America/Coral_Harbour": "CA",
    "Pacific/Ponape": "FM",
    "Pacific/Truk": "FM",
}


def country_of_zone(zone: str) -> str:
    return _countries().get(zone, "")


@cache
def all_zones() -> frozenset[str]:
    return frozenset(_present_names())


def spellings_of(zone: str) -> list[str]:
    """All names of one zone. Chrome says Asia/Calcutta where Firefox says Asia/Kolkata."""
    names = _present_names()
    return [name for name, present in names.items() if present == names.get(zone)] or [zone]


def offset_sql(zone: str) -> str:
    """Seconds ahead of UTC. ClickHouse's own functions take only a constant zone."""
    return f"transform({zone}, {{offset_zones:Array(String)}}, {{zone_offsets:Array(Int32)}}, toInt32(0))"


def offset_parameters(at: datetime) -> dict[str, Any]:
    """What `offset_sql` needs."""
    zones = sorted(all_zones())
    return {"offset_zones": zones, "zone_offsets": [utc_offset(zone, int(at.timestamp())) for zone in zones]}


def offset_changes(since: datetime, until: datetime) -> dict[str, Any]:
    """Each zone's offsets at both ends of a span of weeks, and when the one became the other."""
    zones, moments = sorted(all_zones()), range(int(since.timestamp()), int(until.timestamp()) + 1)
    earlier, later = ([utc_offset(zone, at) for zone in zones] for at in (moments[0], moments[-1]))

    def change(zone: str, offset: int) -> int:
        return moments[bisect_left(moments, True, key=lambda at: utc_offset(zone, at) == offset)]

    return {"zones": zones, "earlier": earlier, "later": later, "changes": list(map(change, zones, later))}


@cache
def _present_names() -> dict[str, str]:
    lines = _table("tzdata.zi")
    links = {fields[2]: fields[1] for fields in lines if fields[0] == "L"}
    own = [fields[1] for fields in lines if fields[0] == "Z"] + [fields[2] for fields in _table("zone.tab")]
    return links | {name: name for name in own if name != "Factory"}


@cache
def _countries() -> dict[str, str]:
    own = {fields[2]: fields[0] for fields in _table("zone.tab")}
    links = {fields[2]: own.get(fields[1], "") for fields in _table("tzdata.zi") if fields[0] == "L"}
    return links | _RENAMED | own


def _table(name: str) -> list[list[str]]:
    lines = files("tzdata.zoneinfo").joinpath(name).read_text("utf-8").splitlines()
    return [line.split() for line in lines if line and not line.startswith("#")]
