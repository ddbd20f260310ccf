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
def _countries() -> dict[str, str]:
    own = {fields[2]: fields[0] for fields in _table("zone.tab")}
    links = {fields[2]: own.get(fields[1], "") for fields in _table("tzdata.zi") if fields[0] == "L"}
    return links | _RENAMED | own


def _table(name: str) -> list[list[str]]:
    lines = files("tzdata.zoneinfo").joinpath(name).read_text("utf-8").splitlines()
    return [line.split() for line in lines if line and not line.startswith("#")]
