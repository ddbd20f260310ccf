"""The sites that may use a source, from whatever an operator pastes."""

import re
from contextlib import suppress
from ipaddress import ip_address
from typing import Annotated

from pydantic import AfterValidator, Field, HttpUrl

from core.resources.urls import UrlText

_LABEL = r"[a-z0-9_-]{1,63}"
# After a wildcard come two labels or more, since `*.com` would admit half the web.
_HOST = re.compile(rf"(\*\.{_LABEL}\.)?({_LABEL}\.)*{_LABEL}|\*\.localhost")


def normalise_domain(pasted: str) -> str:
    """The host as a browser's `Origin` spells it, without the port or an IPv6 address's brackets."""
    with suppress(ValueError):
        if "%" not in pasted:
            return ip_address(pasted).compressed
    with suppress(ValueError):
        url = HttpUrl(pasted if "://" in pasted else f"https://{pasted}")
        host = (url.host or "").removesuffix(".")
        # An email address or a list in one entry would parse too, as a host that nobody meant.
        if not url.username and not re.search(r"\s|,\S*://", pasted):
            if host.startswith("["):
                return host.strip("[]")
            if len(host) <= 253 and _HOST.fullmatch(host):
                return host
    raise ValueError(f"{pasted!r} is not one site. Write it like example.com or *.example.com.")


def _distinct(hosts: list[str]) -> list[str]:
    return list(dict.fromkeys(hosts))


Domain = Annotated[UrlText, AfterValidator(normalise_domain)]
DomainAllowlist = Annotated[list[Domain], Field(max_length=1000), AfterValidator(_distinct)]
