"""Which push endpoints we are willing to call."""

import re
from collections.abc import Collection
from typing import Literal, NamedTuple

Provider = Literal["fcm", "mozilla", "apple", "wns", "other"]

MAX_ENDPOINT_LENGTH = 2048

# Stricter than any URL parser, so that no two of them can disagree about the host.
_ENDPOINT = re.compile(r"(https?://(?:[a-z0-9.-]+|\[[0-9a-f:]+\])(?::\d{1,5})?)/[!\"$-\[\]-~]*", re.ASCII)
_VENDORS: dict[Provider, re.Pattern[str]] = {
    "fcm": re.compile(r"https://(fcm\.googleapis\.com|jmt17\.google\.com)"),
    "mozilla": re.compile(r"https://updates\.push\.services\.mozilla\.com"),
    "apple": re.compile(r"https://([a-z0-9-]+\.)+push\.apple\.com"),
    "wns": re.compile(r"https://([a-z0-9-]+\.)+notify\.windows\.com"),
}


class PushService(NamedTuple):
    origin: str
    provider: Provider


def provider_of(origin: str, extra_origins: Collection[str]) -> Provider | None:
    """None for an origin that is not allowed."""
    for provider, pattern in _VENDORS.items():
        if pattern.fullmatch(origin):
            return provider
    return "other" if origin in (extra.rstrip("/").lower() for extra in extra_origins) else None


def service_of(endpoint: str, extra_origins: Collection[str]) -> PushService:
    """Raises ValueError with the cause."""
    match = _ENDPOINT.fullmatch(endpoint) if len(endpoint) <= MAX_ENDPOINT_LENGTH else None
    if match is None:
        raise ValueError(
            f"The endpoint is not a plain URL with a path, of at most {MAX_ENDPOINT_LENGTH} characters."
        )
    origin = match[1].removesuffix(":443") if endpoint.startswith("https:") else match[1]
    if provider := provider_of(origin, extra_origins):
        return PushService(origin, provider)
    raise ValueError(f"{origin} is not a known push service.")
