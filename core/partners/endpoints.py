"""Where a provider or a DSP is asked, and how its credential goes with the request."""

import re
from collections.abc import Iterable, Mapping
from typing import Annotated, Literal, Self
from urllib.parse import parse_qsl, quote, unquote_plus, urlencode, urlsplit

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, StringConstraints, model_validator

from core.delivery.macros import MACRO, fill_macros
from core.resources.fields import Input, Line
from core.resources.urls import UrlText, WebUrl, check_web_url

FieldName = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^[\w.\[\]-]*$", max_length=100)]
# Shorter ones could not be told from ordinary text when an answer repeats them.
Secret = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=6, max_length=4000, pattern=r"^[ -~]+$")
]
GivenSecret = Annotated[Secret | None, BeforeValidator(lambda given: given or None)]

_HEADER_NAME = re.compile(r"[A-Za-z0-9_-]+")
_MANAGED_HEADERS = ("host", "content-length", "transfer-encoding", "connection")
_SECRET_NAME = re.compile(
    r"(x.)?(api|access|auth|app|client|private|secret)?.?(key|token|secret)|auth(orization)?|password|cookie",
    re.IGNORECASE,
)


class Document(Input):
    """Part of a config, which is given and shown in the same shape."""

    model_config = ConfigDict(json_schema_serialization_defaults_required=True)


def refuse_open_secrets(names: Iterable[str]) -> None:
    if name := next((name for name in names if _SECRET_NAME.fullmatch(name)), None):
        raise ValueError(
            f"`{name}` looks like a credential, and here every user could read it. "
            "Enter it as the secret, and choose under authentication how it is sent."
        )


def check_header_name(name: str) -> str:
    if not _HEADER_NAME.fullmatch(name) or name.lower() in _MANAGED_HEADERS:
        raise ValueError(f"{name!r} cannot be the name of a header.")
    return name


def _without_open_secrets(url: str) -> str:
    refuse_open_secrets(name for name, value in parse_qsl(urlsplit(url).query) if not MACRO.search(value))
    return url


class Auth(Document):
    kind: Literal["none", "header", "query", "url", "oauth2"] = Field(
        "none", description="`url` puts the secret where the URL has `{secret}`."
    )
    name: FieldName = Field("", description="Of the header or the query parameter.")
    token_url: Annotated[WebUrl, AfterValidator(_without_open_secrets)] | None = None
    client_id: Line = ""
    scope: Line = ""
    client_auth: Literal["client_secret_post", "client_secret_basic"] = "client_secret_post"

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.kind in ("header", "query") and not self.name:
            raise ValueError("Name the header or the parameter that carries the secret.")
        if self.kind == "header":
            check_header_name(self.name)
        if self.kind == "oauth2" and not (self.token_url and self.client_id):
            raise ValueError("OAuth 2 needs a token URL and a client id.")
        return self


class Endpoint(Document):
    url: Annotated[UrlText, AfterValidator(check_web_url), AfterValidator(_without_open_secrets)]
    auth: Auth = Field(default_factory=Auth)

    @model_validator(mode="after")
    def _has_a_place_for_the_secret(self) -> Self:
        if (self.auth.kind == "url") != ("{secret}" in self.url):
            raise ValueError("`{secret}` in the URL and authentication in the URL go together.")
        return self

    @property
    def recipients(self) -> set[str]:
        """The origins that get the secret, or a token for it."""
        urls = [self.url, self.auth.token_url if self.auth.kind == "oauth2" else None]
        return {origin_of(url) for url in urls if url}

    def address(self, secret: str, values: Mapping[str, object]) -> str:
        return fill_macros(self.url, {**values, "secret": secret})

    def sign(self, url: str, secret: str) -> tuple[str, dict[str, str]]:
        """The URL to ask, and headers for it."""
        if self.auth.kind == "query":
            return with_parameters(url, {self.auth.name: secret}), {}
        return url, {self.auth.name: secret} if self.auth.kind == "header" else {}


def origin_of(url: str) -> str:
    return "/".join(re.split(r"[/?#]", url, maxsplit=3)[:3]).lower()


def with_parameters(url: str, parameters: Mapping[str, object]) -> str:
    """They replace those of the same name. The rest of the URL stays as it is written."""
    start, _, query = url.partition("#")[0].partition("?")
    kept = [pair for pair in query.split("&") if unquote_plus(pair.partition("=")[0]) not in parameters]
    joined = "&".join(filter(None, [*kept, urlencode(parameters, quote_via=quote)]))
    return f"{start}?{joined}" if joined else start
