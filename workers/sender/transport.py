"""Posting to one push origin through libcurl, with no request ever sent twice."""

import asyncio
import selectors
import socket
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, Generic, NamedTuple, TypeVar

import certifi
import pycurl

from core.security.address_guard import is_public
from core.settings import Settings
from core.webpush.endpoints import Provider

T = TypeVar("T")

# What FCM allows on one connection.
_STREAMS = 100
# Servers end a connection after about a thousand requests, and those in flight then have no known fate.
_REQUESTS_PER_CONNECTION = 900
# Tracing shows that a stream was refused, and so may be sent again, but costs a third more time.
_TRACED_AT_FIRST, _TRACED_AFTER_TROUBLE = 2000, 200_000
_IDLE_CONNECTION_SECONDS = 20
_CONNECT_SECONDS = 5
_EVENTS = {
    pycurl.POLL_IN: selectors.EVENT_READ,
    pycurl.POLL_OUT: selectors.EVENT_WRITE,
    pycurl.POLL_INOUT: selectors.EVENT_READ | selectors.EVENT_WRITE,
}


class Options(NamedTuple):
    ca_file: str
    timeout_seconds: float
    private_addresses: bool
    reads_wns_status: bool

    @classmethod
    def of(cls, settings: Settings, provider: Provider) -> "Options":
        return cls(
            ca_file=settings.push_ca_file or certifi.where(),
            timeout_seconds=settings.push_timeout_seconds,
            # The operator named these origins, and may have them on the local network.
            private_addresses=provider == "other",
            reads_wns_status=provider == "wns",
        )


def push_headers(authorization: str, ttl_seconds: int, urgency: str) -> list[str]:
    return [
        f"Authorization: {authorization}",
        f"TTL: {ttl_seconds}",
        f"Urgency: {urgency}",
        "Content-Encoding: aes128gcm",
        "Content-Type: application/octet-stream",
        # With no value, libcurl leaves its own header out.
        "Accept:",
    ]


class Answer(NamedTuple):
    """`status` is 0 if none came. The request may have arrived only if it `was_sent`."""

    status: int
    was_sent: bool = True
    retry_after: int = 0
    dropped: bool = False


_CREATED = Answer(201)


class _Transfer:
    """A reusable libcurl handle."""

    __slots__ = ("curl", "dropped", "headers", "interrupted", "ticket", "traced", "was_sent")

    def __init__(self, options: Options, url: str) -> None:
        self.ticket: Any = None
        self.headers: list[str] = []
        self.was_sent = self.interrupted = self.dropped = self.traced = False
        self.curl = curl = pycurl.Curl()
        curl.setopt(pycurl.HTTP_VERSION, pycurl.CURL_HTTP_VERSION_2TLS)
        # TLS tells at once whether a connection can be shared. Without it, all would wait for one answer.
        curl.setopt(pycurl.PIPEWAIT, url.startswith("https:"))
        curl.setopt(pycurl.PATH_AS_IS, 1)
        curl.setopt(pycurl.NOSIGNAL, 1)
        # A proxy from the environment would hide the real address from the guard.
        curl.setopt(pycurl.PROXY, "")
        curl.setopt(pycurl.CAINFO, options.ca_file)
        # With a folder of certificates as well, libcurl parses the bundle again for each connection.
        curl.unsetopt(pycurl.CAPATH)
        curl.setopt(pycurl.TIMEOUT_MS, int(options.timeout_seconds * 1000))
        curl.setopt(pycurl.CONNECTTIMEOUT, _CONNECT_SECONDS)
        curl.setopt(pycurl.MAXAGE_CONN, _IDLE_CONNECTION_SECONDS)
        curl.setopt(pycurl.WRITEFUNCTION, len)
        curl.setopt(pycurl.PREREQFUNCTION, self._before_sending)
        curl.setopt(pycurl.DEBUGFUNCTION, self._trace)
        if not options.private_addresses:
            curl.setopt(pycurl.OPENSOCKETFUNCTION, open_public_socket)
        if options.reads_wns_status:
            curl.setopt(pycurl.HEADERFUNCTION, self._read_header)

    def answer(self) -> Answer:
        status = self.curl.getinfo(pycurl.RESPONSE_CODE)
        if status == 201 and not self.dropped:
            return _CREATED
        if status < 200:
            return Answer(0, self.was_sent)
        return Answer(status, True, self.curl.getinfo(pycurl.RETRY_AFTER), self.dropped)

    def _before_sending(self, *_: object) -> int:
        # When a reused connection dies before its answer, libcurl posts again on a new one.
        if self.was_sent:
            self.interrupted = True
            return pycurl.PREREQFUNC_ABORT
        self.was_sent = True
        return pycurl.PREREQFUNC_OK

    def _trace(self, kind: int, text: bytes) -> None:
        if kind == pycurl.INFOTYPE_TEXT and b"refused by server" in text:
            self.was_sent, self.interrupted = False, True

    def _read_header(self, line: bytes) -> None:
        name, _, value = line.lower().partition(b":")
        self.dropped |= name == b"x-wns-status" and value.strip() == b"dropped"


def open_public_socket(_: int, target: Any) -> socket.socket | int:
    """Called with the address that DNS gave, so a name cannot be pointed at our own network."""
    if not is_public(target.addr[0]):
        return pycurl.SOCKET_BAD
    return socket.socket(target.family, target.socktype, target.protocol)


class _Channel:
    """One HTTP/2 connection, or a pool of HTTP/1.1 ones. The event loop watches it through one selector."""

    def __init__(self, finished: Callable[[_Transfer], None]) -> None:
        self.transfers: dict[pycurl.Curl, _Transfer] = {}
        self._finished = finished
        self._requests = 0
        self._multiplexed = self._retiring = False
        self._loop = asyncio.get_running_loop()
        self._timer: asyncio.TimerHandle | None = None
        self._selector = selectors.DefaultSelector()
        self._multi = pycurl.CurlMulti()
        self._multi.setopt(pycurl.M_MAXCONNECTS, _STREAMS)
        self._multi.setopt(pycurl.M_SOCKETFUNCTION, self._watch)
        self._loop.add_reader(self._selector.fileno(), self.drive)

    @property
    def room(self) -> int:
        return 0 if self._retiring else _STREAMS - len(self.transfers)

    def add(self, transfer: _Transfer) -> None:
        self.transfers[transfer.curl] = transfer
        self._multi.add_handle(transfer.curl)
        self._requests += 1
        if self._multiplexed and self._requests >= _REQUESTS_PER_CONNECTION:
            # Whichever of them finishes last closes the connection.
            self._retiring = True
            for curl in self.transfers:
                curl.setopt(pycurl.FORBID_REUSE, 1)

    def drive(self) -> None:
        if self._timer:
            self._timer.cancel()
        for key, events in self._selector.select(0):
            readable, writable = events & selectors.EVENT_READ, events & selectors.EVENT_WRITE
            self._multi.socket_action(
                key.fd, (readable and pycurl.CSELECT_IN) | (writable and pycurl.CSELECT_OUT)
            )
        self._multi.socket_action(pycurl.SOCKET_TIMEOUT, 0)
        _, succeeded, failed = self._multi.info_read()
        if succeeded:
            version = succeeded[0].getinfo(pycurl.INFO_HTTP_VERSION)
            self._multiplexed = version == pycurl.CURL_HTTP_VERSION_2_0
        for curl in (*succeeded, *(failure[0] for failure in failed)):
            self._multi.remove_handle(curl)
            if self._retiring:
                curl.setopt(pycurl.FORBID_REUSE, 0)
            self._finished(self.transfers.pop(curl))
        if self.transfers:
            wait = self._multi.timeout()
            self._timer = self._loop.call_later(min(wait / 1000, 1) if wait >= 0 else 1, self.drive)
        elif self._retiring:
            self._requests, self._retiring = 0, False

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._loop.remove_reader(self._selector.fileno())
        self._multi.close()
        self._selector.close()

    def _watch(self, what: int, descriptor: int, *_: object) -> None:
        with suppress(KeyError):
            self._selector.unregister(descriptor)
        if what in _EVENTS:
            self._selector.register(descriptor, _EVENTS[what])


class Transport(Generic[T]):
    """`answered` is called once for each request, with the ticket that it was posted with."""

    def __init__(self, options: Options, answered: Callable[[T, Answer], None]) -> None:
        self._options, self._answered = options, answered
        self._channels: list[_Channel] = []
        self._spare: list[_Transfer] = []
        self._to_trace = _TRACED_AT_FIRST

    def post(self, requests: Sequence[tuple[T, str, list[str], bytes]]) -> None:
        """Each is a ticket, a URL, headers and a body. Sharing one list of headers saves time."""
        traced, self._to_trace = self._to_trace > 0, max(0, self._to_trace - len(requests))
        while requests:
            channel = self._channel_for(len(requests))
            room = channel.room
            for ticket, url, headers, body in requests[:room]:
                transfer = self._spare.pop() if self._spare else _Transfer(self._options, url)
                transfer.ticket, transfer.was_sent, curl = ticket, False, transfer.curl
                curl.setopt(pycurl.URL, url)
                curl.setopt(pycurl.POSTFIELDS, body)
                if transfer.headers != headers:
                    transfer.headers = headers
                    curl.setopt(pycurl.HTTPHEADER, headers)
                if transfer.traced != traced:
                    transfer.traced = traced
                    curl.setopt(pycurl.VERBOSE, traced)
                channel.add(transfer)
            requests = requests[room:]
            channel.drive()

    def close(self) -> None:
        for channel in self._channels:
            channel.close()
        for transfer in self._spare:
            transfer.curl.close()
        self._channels, self._spare = [], []

    def _channel_for(self, count: int) -> _Channel:
        enough = min(count, _STREAMS // 2)
        channel = next((channel for channel in self._channels if channel.room >= enough), None)
        if channel is None:
            self._channels.append(channel := _Channel(self._finished))
        return channel

    def _finished(self, transfer: _Transfer) -> None:
        ticket, answer = transfer.ticket, transfer.answer()
        if transfer.interrupted:
            self._to_trace = _TRACED_AFTER_TROUBLE
        transfer.ticket, transfer.interrupted, transfer.dropped = None, False, False
        self._spare.append(transfer)
        self._answered(ticket, answer)
