"""Where a visitor is: by a CDN's headers, a MaxMind-format file, or else the browser's time zone."""

import re
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, NamedTuple
from urllib.parse import unquote_to_bytes

import maxminddb

from core.security.client_address import Address
from core.settings import Settings
from core.subscribers.zones import country_of_zone

GeoMethod = Literal["headers", "file", "time_zone"]

_MAX_NAME_CHARACTERS = 100
# What CDNs and databases write for a country that they do not know.
_NOWHERE = ("XX", "ZZ")


class Place(NamedTuple):
    country: str = ""
    region: str = ""
    city: str = ""


def geo_methods(settings: Settings) -> list[GeoMethod]:
    available: dict[GeoMethod, object] = {
        "headers": settings.geo_headers and settings.trusted_proxies,
        "file": settings.geoip_file,
        "time_zone": True,
    }
    return [method for method, usable in available.items() if usable]


def locate(settings: Settings, address: Address, proxy_headers: Mapping[str, str], zone: str) -> Place:
    """`proxy_headers` is empty unless a trusted proxy made the request."""
    stated = (
        unquote_to_bytes(proxy_headers.get(name, "").encode("latin-1")) for name in settings.geo_headers
    )
    return (
        _checked(*(value.decode(errors="replace") for value in stated))
        or _look_up(settings.geoip_file, address)
        or Place(country_of_zone(zone))
    )


def open_geoip(path: str) -> maxminddb.Reader:
    """The file is opened again once an updater has replaced it."""
    return _reader(path, Path(path).stat().st_mtime_ns)


@lru_cache(1)
def _reader(path: str, _changed_at: int) -> maxminddb.Reader:
    return maxminddb.open_database(path)


def _look_up(path: str, address: Address) -> Place | None:
    if not path:
        return None
    reader = open_geoip(path)
    record: Any = reader.get(address) if address.version <= reader.metadata().ip_version else None
    if not record:
        return None
    region, city = (record.get("subdivisions") or [{}])[0], record.get("city", {})
    names = (part.get("names", {}).get("en", "") for part in (region, city))
    return _checked(record.get("country", {}).get("iso_code", ""), *names)


def _checked(country: str = "", region: str = "", city: str = "") -> Place | None:
    if not re.fullmatch("[A-Za-z]{2}", country) or country.upper() in _NOWHERE:
        return None
    return Place(country.upper(), region[:_MAX_NAME_CHARACTERS], city[:_MAX_NAME_CHARACTERS])
