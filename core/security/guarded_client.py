"""The HTTP client for every URL that an operator gives us. No error of it quotes the URL."""

import errno
import socket
from collections.abc import Mapping
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass
from functools import cache
from ssl import SSLContext, create_default_context
from typing import Literal, Self
from urllib.parse import quote, urlsplit

import aiohttp
import certifi
from yarl import URL

from core.security.address_guard import is_public
from core.security.client_address import parse_address
from core.settings import Settings

Cause = Literal["private_address", "no_connection", "tls", "timeout", "broken_answer", "bad_redirect"]

_MAX_REDIRECTS = 3
_EXPLANATIONS: dict[Cause, str] = {
    "private_address": "It leads to a private address, which is not allowed.",
    "no_connection": "The host is unknown, or it takes no connection.",
    "tls": "Its TLS certificate or handshake is not valid.",
    "timeout": "It did not answer in time.",
    "broken_answer": "The connection broke, or the answer was not HTTP.",
    "bad_redirect": f"It redirects more than {_MAX_REDIRECTS} times, or to what is not a web address.",
}


class RequestFailed(Exception):
    def __init__(self, cause: Cause) -> None:
        super().__init__(_EXPLANATIONS[cause])
        self.cause = cause


@dataclass(frozen=True)
class Reply:
    status: int
    headers: Mapping[str, str]
    body: bytes
    truncated: bool


class _Refused(OSError):
    """Its text never varies, or a host with several addresses would have it merged into a plain OSError."""

    def __init__(self) -> None:
        super().__init__(errno.EACCES, "private address")


class GuardedClient:
    """With `keep_alive` it reuses connections, and is closed as a context manager."""

    def __init__(self, settings: Settings, *, keep_alive: bool = False) -> None:
        self._allowed = frozenset(settings.allowed_private_addresses)
        self._keep_alive = keep_alive
        self._kept: aiohttp.ClientSession | None = None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        if self._kept:
            await self._kept.close()

    async def request(
        self,
        method: str,
        url: str,
        *,
        seconds: float,
        max_bytes: int,
        headers: Mapping[str, str] | None = None,
        body: bytes | None = None,
        follow_redirects: bool = True,
    ) -> Reply:
        """Sends once. `seconds` covers everything, redirects included."""
        try:
            async with (
                self._session() as session,
                session.request(
                    method,
                    _as_written(url),
                    headers={"User-Agent": "PushBooster", **(headers or {})},
                    data=body,
                    allow_redirects=follow_redirects,
                    max_redirects=_MAX_REDIRECTS + 1,
                    timeout=aiohttp.ClientTimeout(total=seconds),
                ) as response,
            ):
                read = bytearray()
                while len(read) <= max_bytes and (chunk := await response.content.readany()):
                    read += chunk
                return Reply(
                    response.status, response.headers, bytes(read[:max_bytes]), len(read) > max_bytes
                )
        # A host name with an empty or overlong label raises UnicodeError.
        except (aiohttp.ClientError, OSError, UnicodeError) as error:
            raise RequestFailed(_cause_of(error)) from None

    def _session(self) -> AbstractAsyncContextManager[aiohttp.ClientSession]:
        if self._kept:
            return nullcontext(self._kept)
        connector = aiohttp.TCPConnector(
            socket_factory=self._open_socket, ssl=_trusted_authorities(), limit=0
        )
        # A kept cookie would follow from one subscriber's request to the next.
        cookies = aiohttp.DummyCookieJar() if self._keep_alive else None
        session = aiohttp.ClientSession(connector=connector, middlewares=[_never_resend], cookie_jar=cookies)
        self._kept = session if self._keep_alive else None
        return nullcontext(session) if self._keep_alive else session

    def _open_socket(self, info: aiohttp.AddrInfoType) -> socket.socket:
        """Sees each address after DNS and before the connection, for a redirect as well."""
        family, kind, protocol, _, (host, port, *_) = info
        if not is_public(host) and (parse_address(host), port) not in self._allowed:
            raise _Refused
        return socket.socket(family, kind, protocol)


@cache
def _trusted_authorities() -> SSLContext:
    return create_default_context(cafile=certifi.where())


async def _never_resend(
    request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    """After some errors aiohttp would repeat a GET by itself, and the caller would never know."""
    try:
        return await send(request)
    except aiohttp.ClientConnectionError as error:
        raise RequestFailed(_cause_of(error)) from None


def _as_written(url: str) -> URL:
    """Left alone, the library would decode some escapes and resolve `..`, even in a macro's value."""
    parts = urlsplit(url)
    target = quote(parts.path + (f"?{parts.query}" if parts.query else ""), safe="%/?&=:;@+,$!*'()[]")
    return URL(f"{URL(url).origin()}{target}", encoded=True)


def _cause_of(error: Exception) -> Cause:
    match error:
        case TimeoutError():
            return "timeout"
        case aiohttp.ClientSSLError():
            return "tls"
        case aiohttp.ClientConnectorError(os_error=_Refused()):
            return "private_address"
        case aiohttp.ClientConnectorError() | aiohttp.InvalidURL() | UnicodeError():
            return "no_connection"
        case aiohttp.TooManyRedirects() | aiohttp.RedirectClientError():
            return "bad_redirect"
    return "broken_answer"
