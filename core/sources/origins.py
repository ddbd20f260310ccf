"""Whether a browser's request comes from one of a source's sites."""

from collections.abc import Iterable
from contextlib import suppress
from urllib.parse import urlsplit

from core.errors import Forbidden
from core.sources.resource import SourceView


def is_allowed(origin: str, allowlist: Iterable[str]) -> bool:
    host = ""
    with suppress(ValueError):
        host = (urlsplit(origin).hostname or "").removesuffix(".")
    return any(host.endswith(entry[1:]) if entry.startswith("*.") else host == entry for entry in allowlist)


def require_own_site(source: SourceView, origin: str | None) -> None:
    """`origin` is the Origin or Referer header. Browsers send one; a server calling directly does not."""
    if origin is not None and not is_allowed(origin, source.domain_allowlist):
        raise Forbidden(f"{origin[:200]} is not on this source's domain allowlist.", code="foreign_origin")
