"""What a browser's time zone tells, from the IANA database."""

from functools import cache
from importlib.resources import files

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
