"""Web addresses that operators type. They are checked, and stored as typed."""

import re
from typing import Annotated

from pydantic import AfterValidator, HttpUrl, StringConstraints, ValidationError

UrlText = Annotated[str, StringConstraints(strip_whitespace=True, max_length=2048)]


def check_web_url(url: str) -> str:
    start = re.match(r"https?://([^/?#]+)", url, re.IGNORECASE | re.ASCII)
    if not start:
        raise ValueError("Start the URL with https:// or http:// and a host.")
    # Browsers drop or reinterpret these, and so could reach another host than the one checked here.
    if re.search(r"[\s\\\x00-\x1f\x7f]", url):
        raise ValueError("A URL cannot hold spaces, backslashes or control characters. Write a space as %20.")
    if re.search(r"[{}@]", start[1]):
        raise ValueError("The host cannot hold a macro, a user name or a password.")
    try:
        HttpUrl(start[0])
    except ValidationError as error:
        raise ValueError(error.errors()[0]["msg"]) from None
    return url


def _without_macros(url: str) -> str:
    if "{" in url or "}" in url:
        raise ValueError("Macros are not filled in this URL. Write a literal brace as %7B or %7D.")
    return url


WebUrl = Annotated[UrlText, AfterValidator(check_web_url), AfterValidator(_without_macros)]
