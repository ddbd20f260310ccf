"""What a subscription's fields must be, whether a browser sends them or a file holds them."""

import re
from collections.abc import Collection
from contextlib import suppress
from typing import Annotated

from pydantic import AfterValidator, StringConstraints, TypeAdapter, ValidationError

from core.errors import Invalid
from core.resources.fields import TimeZone
from core.security import base64url
from core.webpush.encryption import AUTH_BYTES, load_browser_key
from core.webpush.endpoints import PushService, service_of

# Labels ride inside the encrypted push, which holds 4 KB.
MAX_LABEL_BYTES = 200

_LANGUAGE = re.compile(r"([A-Za-z]{2,3})((?:[-_][A-Za-z0-9]{1,8}){0,3})")
_TIME_ZONE: TypeAdapter[str] = TypeAdapter(TimeZone)


def _fits(text: str) -> str:
    if len(text.encode()) > MAX_LABEL_BYTES:
        raise ValueError(f"Use at most {MAX_LABEL_BYTES} bytes.")
    return text


_PRINTABLE = r"^[^\x00-\x1f\x7f]*$"
Label = Annotated[str, StringConstraints(strip_whitespace=True, pattern=_PRINTABLE), AfterValidator(_fits)]
LongText = Annotated[str, StringConstraints(max_length=4096, pattern=_PRINTABLE)]


def read_service(endpoint: str, extra_origins: Collection[str]) -> PushService:
    try:
        return service_of(endpoint, extra_origins)
    except ValueError as error:
        raise Invalid(str(error), code="unknown_push_host", field="endpoint") from error


def read_browser_key(text: str) -> bytes:
    try:
        key = base64url.decode(text)
        load_browser_key(key)
    except ValueError as error:
        message = "p256dh is not an uncompressed point on the P-256 curve, in base64."
        raise Invalid(message, code="bad_key", field="p256dh") from error
    return key


def read_auth(text: str, field: str) -> bytes:
    with suppress(ValueError):
        if len(auth := base64url.decode(text)) == AUTH_BYTES:
            return auth
    raise Invalid(f"{field} is not {AUTH_BYTES} bytes in base64.", code="bad_key", field=field)


def read_zone(name: str | None) -> str:
    """Privacy tools report made-up zones, which are no reason to lose a subscriber."""
    with suppress(ValidationError):
        return _TIME_ZONE.validate_python(name)
    return ""


def read_language(tag: str | None) -> str:
    match = _LANGUAGE.fullmatch(tag or "")
    if match is None:
        return ""
    parts = [part.upper() if len(part) == 2 else part for part in re.split("[-_]", match[2])]
    return match[1].lower() + "-".join(parts)
