"""Turning a file's row into a subscriber, or into the reason why it cannot be one."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache
from ipaddress import ip_address
from typing import Any, NamedTuple, get_args
from zoneinfo import ZoneInfo

from pydantic import TypeAdapter, ValidationError

from ch_schema.rows import Subscriber, SubscriberStatus
from core.audiences.filters import Browser, DeviceType, Platform
from core.delivery.identity import identity_of
from core.delivery.macros import TOKEN_NAMES
from core.errors import Invalid
from core.security import base64url
from core.settings import Settings
from core.subscribers.attributes import Attributes
from core.subscribers.devices import describe_device
from core.subscribers.validation import (
    Label,
    LongText,
    read_auth,
    read_browser_key,
    read_language,
    read_service,
    read_zone,
)
from core.subscribers.zones import country_of_zone
from core.tabular.table import Row, cell_text
from core.tabular.values import AmbiguousDate, DateOrder, read_flag, read_moment
from models.sources import Source
from models.subscriber_imports import SubscriberImport

_TEXTS: dict[str, TypeAdapter[str]] = {
    **dict.fromkeys(("channel", "subid", "region", "city", *TOKEN_NAMES), TypeAdapter(Label)),
    **dict.fromkeys(("traffic_click_id", "page_url", "referrer"), TypeAdapter(LongText)),
}
_ATTRIBUTES: TypeAdapter[dict[str, str]] = TypeAdapter(Attributes)
_TRAITS = {"device": get_args(DeviceType), "platform": get_args(Platform), "browser": get_args(Browser)}
_BROWSER_OF_PROVIDER = {"mozilla": "firefox", "apple": "safari", "wns": "edge"}
_STAYING = ("", "active", "imported", "subscribed", "enabled", "1", "t", "true", "y", "yes")
_LEFT: dict[str, SubscriberStatus] = {
    **dict.fromkeys(("unsubscribed", "inactive", "disabled", "0", "f", "false", "n", "no"), "unsubscribed"),
    "invalid": "invalid",
    "replaced": "replaced",
    "retired": "retired",
}
_FLAGS_OF_LEAVING = {"opted_in": False, "enabled": False, "disabled": True}
_FIRST_YEAR = 2010
# A file's times may be in another zone than the one that was chosen for it.
_CLOCK_SLACK = timedelta(days=1)

_read_zone, _read_language = lru_cache(1024)(read_zone), lru_cache(1024)(read_language)


class Rejection(NamedTuple):
    line: int
    cells: list[str]
    code: str
    message: str


@dataclass(frozen=True)
class RowReader:
    """`key_ids` has the VAPID keys that are not revoked, by their public half."""

    settings: Settings
    record: SubscriberImport
    source: Source
    key_ids: Mapping[str, str]
    date_order: DateOrder | None
    now: datetime

    def judge(self, rows: Iterable[Row]) -> list[Subscriber | Rejection]:
        record = self.record
        places = {field: record.columns.index(column) for field, column in record.mapping.items()}
        common = {
            "import_id": str(record.id),
            "source_id": str(self.source.id),
            "publisher_id": str(self.source.publisher_id),
            "channel": self.source.channel,
            "updated_at": self.now,
        }
        verdicts: list[Subscriber | Rejection] = []
        for line, cells in rows:
            try:
                verdicts.append(self._read(_values(cells, places, len(record.columns)), common))
            except Invalid as error:
                verdicts.append(Rejection(line, cells, error.code, error.message))
        return verdicts

    def _read(self, values: Mapping[str, str], common: Mapping[str, Any]) -> Subscriber:
        endpoint = values.get("endpoint", "")
        if "://" not in endpoint:
            message = "This row has no push endpoint. It may be for email, SMS or an app."
            raise Invalid(message, code="not_web_push")
        service = read_service(endpoint, self.settings.extra_push_origins)
        zone = _read_zone(values.get("timezone"))
        subscribed_at = self._date(values.get("subscribed_at"))
        return Subscriber(
            subscriber_id=identity_of(self.settings.identity_key).subscriber_id(endpoint),
            endpoint=endpoint,
            origin=service.origin,
            provider=service.provider,
            p256dh=read_browser_key(values.get("p256dh", "")),
            auth=read_auth(values.get("auth", ""), "auth"),
            vapid_key_id=self._key_id(values.get("vapid_public_key")),
            status=_way_of_leaving(values) or ("active" if self.record.confirmed_at else "imported"),
            subscribed_at=subscribed_at,
            renewed_at=subscribed_at,
            country=_country(values.get("country", "")) or country_of_zone(zone),
            language=_read_language(values.get("language")) or _read_language(self.source.default_language),
            timezone=zone or self.source.default_timezone,
            ip=_address(values.get("ip")),
            **{**common, **_texts(values), **_traits(values, service.provider)},
        )

    def _date(self, text: str | None) -> datetime:
        if not text or text.startswith("0000-00-00"):
            return self.now
        try:
            moment = read_moment(text, ZoneInfo(self.record.timezone), self.date_order)
        except ValueError as error:
            code = "ambiguous_date" if isinstance(error, AmbiguousDate) else "bad_date"
            raise Invalid(str(error), code=code) from error
        if moment.year < _FIRST_YEAR or moment > self.now + _CLOCK_SLACK:
            raise Invalid(f"{text!r} is before {_FIRST_YEAR} or in the future.", code="bad_date")
        return min(moment, self.now)

    def _key_id(self, public_key: str | None) -> str:
        if not public_key and self.record.vapid_key_id:
            return str(self.record.vapid_key_id)
        with suppress(ValueError, KeyError):
            return self.key_ids[base64url.encode(base64url.decode(public_key or ""))]
        message = "This row's VAPID key is missing, revoked or not here yet. Import the key first."
        raise Invalid(message, code="unknown_vapid_key")


def _values(cells: Sequence[str], places: Mapping[str, int], width: int) -> dict[str, str]:
    """The fields that are not blank."""
    if any(map(str.strip, cells[width:])):
        message = (
            "This row has more cells than the header. Put quotes around a cell that holds the separator."
        )
        raise Invalid(message, code="too_many_cells")
    return {field: text for field, at in places.items() if at < len(cells) and (text := cell_text(cells[at]))}


def _way_of_leaving(values: Mapping[str, str]) -> SubscriberStatus | None:
    """A word that is not known rejects its row, since it may mean that the person said no."""
    status = values.get("status", "").lower()
    if status in _LEFT:
        return _LEFT[status]
    if status not in _STAYING:
        raise Invalid(f"The status {status[:40]!r} is neither active nor unsubscribed.", code="bad_status")
    for field, leaving in _FLAGS_OF_LEAVING.items():
        try:
            if field in values and read_flag(values[field]) == leaving:
                return "unsubscribed"
        except ValueError as error:
            raise Invalid(f"{field}: {error}", code="bad_status") from error
    return None


def _texts(values: Mapping[str, str]) -> dict[str, Any]:
    texts: dict[str, Any] = {}
    for field, text in values.items():
        try:
            if field in _TEXTS:
                texts[field] = _TEXTS[field].validate_python(text)
            elif field == "attributes":
                texts[field] = _ATTRIBUTES.validate_json(text)
        except ValidationError as error:
            problem = error.errors()[0]
            is_control = problem["type"] == "string_pattern_mismatch"
            cause = "Remove the line break or control character." if is_control else problem["msg"]
            raise Invalid(f"{field}: {cause.removeprefix('Value error, ')}", code="bad_text") from error
    return texts


def _traits(values: Mapping[str, str], provider: str) -> dict[str, str]:
    """A stated value counts before the user agent's, and that before what the push service tells."""
    traits = {"browser": _BROWSER_OF_PROVIDER.get(provider, "other")}
    if agent := values.get("user_agent"):
        described = describe_device(agent[:512])
        traits |= {name: trait for name in _TRAITS if (trait := getattr(described, name)) != "other"}
    stated = {name: values[name].lower() for name in _TRAITS if name in values}
    return traits | {name: trait for name, trait in stated.items() if trait in _TRAITS[name]}


def _country(text: str) -> str:
    return text.upper() if len(text) == 2 and text.isascii() and text.isalpha() else ""


def _address(text: str | None) -> str:
    if text and "%" not in text:
        with suppress(ValueError):
            return str(ip_address(text))
    return ""


# A value that these cannot read is left out, since it is no reason to lose a subscriber. The preview says so.
LENIENT_FIELDS: dict[str, tuple[Callable[[str], str], str]] = {
    "country": (_country, "a two-letter code such as DE"),
    "language": (_read_language, "a tag such as de or pt-BR"),
    "timezone": (_read_zone, "a name such as Europe/Berlin"),
    "ip": (_address, "an IP address"),
}
