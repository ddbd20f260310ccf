"""Which of a file's columns holds which field."""

from collections.abc import Sequence
from typing import Literal, get_args

from core.tabular.table import Expectation, name_key

# fmt: off
ImportField = Literal[
    "endpoint", "p256dh", "auth", "vapid_public_key", "subscribed_at",
    "status", "opted_in", "enabled", "disabled",
    "country", "region", "city", "language", "timezone", "ip",
    "device", "platform", "browser", "user_agent",
    "channel", "subid", "token1", "token2", "token3", "token4", "token5",
    "traffic_click_id", "page_url", "referrer", "attributes",
]
# fmt: on
FileFormat = Literal["onesignal", "perfecty", "pushbooster", "other"]

REQUIRED: tuple[ImportField, ...] = ("endpoint", "p256dh", "auth")

# The first that a file has counts, and the field's own name comes last. OneSignal has a `timezone` in
# seconds beside `timezone_id`.
_OTHER_NAMES: dict[ImportField, tuple[str, ...]] = {
    "endpoint": ("push_endpoint", "subscription_endpoint", "endpoint", "identifier"),
    "p256dh": ("web_p256", "key_p256dh", "keys_p256dh", "p256dh_key"),
    "auth": ("web_auth", "key_auth", "keys_auth", "auth_key", "auth_secret", "auth", "auth_token"),
    "subscribed_at": ("subscribed_at", "created_at", "creation_time", "created", "subscription_date"),
    "opted_in": ("subscribed",),
    "enabled": ("is_active", "active"),
    "disabled": ("invalid_identifier", "unsubscribed", "opted_out"),
    "country": ("country_code",),
    "language": ("language", "lang", "locale"),
    "timezone": ("timezone_id",),
    "ip": ("remote_ip", "ip_address"),
    "device": ("device", "device_type"),
    "platform": ("platform", "os"),
    "page_url": ("page_url", "landing_url"),
}
_NAMES: dict[ImportField, list[str]] = {
    field: [name_key(name) for name in (*_OTHER_NAMES.get(field, ()), field)]
    for field in get_args(ImportField)
}
_SIGNS: dict[FileFormat, tuple[str, ...]] = {
    "onesignal": ("identifier", "web_p256"),
    "perfecty": ("endpoint", "key_p256dh", "key_auth"),
    "pushbooster": ("endpoint", "vapid_public_key", "traffic_click_id"),
}

# A file without a header must not have its first credentials stored as column names.
EXPECTED = Expectation(
    {name for names in _NAMES.values() for name in names},
    is_data=lambda cell: cell.strip().startswith(("https://", "http://")),
)


def guess_mapping(columns: Sequence[str]) -> dict[str, str]:
    by_key = {name_key(column): column for column in reversed(columns)}
    found = {field: next(filter(None, map(by_key.get, names)), None) for field, names in _NAMES.items()}
    return {field: column for field, column in found.items() if column}


def format_of(columns: Sequence[str]) -> FileFormat:
    keys = set(map(name_key, columns))
    return next((name for name, signs in _SIGNS.items() if keys.issuperset(map(name_key, signs))), "other")
