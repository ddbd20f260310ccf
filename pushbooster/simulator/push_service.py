"""A strict push service on loopback."""

import asyncio
import hmac
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

from aiohttp import web

from core.security import base64url
from pushbooster.simulator.checks import Refusal, check_headers, check_vapid, decrypt
from pushbooster.simulator.subscription import DROP, HANG, Answer, Push, Request, Subscription

__all__ = ["DROP", "HANG", "Answer", "Push", "PushService", "Subscription", "Violation"]


@dataclass(frozen=True)
class Violation:
    endpoint: str
    status: int
    cause: str


class PushService:
    """Serves while it is entered with `async with`. Port 0 takes a free one.

    A service with the same `seed` and port knows the endpoints that an earlier one handed out. With
    `record` off, subscriptions keep no pushes or requests, so that a long run does not grow.
    """

    def __init__(
        self,
        port: int = 0,
        *,
        seed: bytes | None = None,
        on_push: Callable[[Subscription, Push], object] | None = None,
        record: bool = True,
    ) -> None:
        self.port = port
        self.on_push = on_push
        self.delay = 0.0
        self.violations: list[Violation] = []
        self._seed = seed or secrets.token_bytes(32)
        self._record = record
        self._subscriptions: dict[str, Subscription] = {}
        self._closing = asyncio.Event()

    @property
    def origin(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    async def __aenter__(self) -> Self:
        self._closing.clear()
        self._runner = web.ServerRunner(web.Server(self._handle, access_log=None), shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self.port, backlog=4096).start()
        self.port = self._runner.addresses[0][1]
        return self

    async def __aexit__(self, *_: object) -> None:
        self._closing.set()
        await self._runner.cleanup()

    def subscribe(self, vapid_public_key: str, name: str | None = None) -> Subscription:
        """`name` (letters, digits, `-` and `_`) becomes part of the endpoint. The default is random."""
        name = name or secrets.token_urlsafe(12)
        path = self._path(name, vapid_public_key)
        if path not in self._subscriptions:
            secret = hmac.digest(self._seed, path.encode(), "sha256")
            self._subscriptions[path] = Subscription(name, self.origin + path, vapid_public_key, secret)
        return self._subscriptions[path]

    def _path(self, name: str, vapid_public_key: str) -> str:
        proof = hmac.digest(self._seed, f"{name}.{vapid_public_key}".encode(), "sha256")[:9]
        return f"/push/{name}.{vapid_public_key}.{base64url.encode(proof)}"

    def _find(self, path: str) -> Subscription:
        if path in self._subscriptions:
            return self._subscriptions[path]
        match path.removeprefix("/push/").split("."):
            case [name, key, _] if self._path(name, key) == path:
                return self.subscribe(key, name)
        raise Refusal(404, "this service never handed out that endpoint")

    async def _handle(self, request: web.BaseRequest) -> web.Response:
        body = await request.read()
        try:
            answer = self._receive(request, body)
        except Refusal as refusal:
            self.violations.append(Violation(self.origin + request.raw_path, refusal.status, refusal.cause))
            await asyncio.sleep(self.delay)
            return web.json_response({"reason": refusal.cause}, status=refusal.status)
        if wait := self.delay + answer.delay:
            await asyncio.sleep(wait)
        if answer.hang:
            await self._closing.wait()
        if (answer.hang or answer.drop) and request.transport:
            request.transport.abort()
        return web.Response(status=answer.status, headers=answer.headers)

    def _receive(self, request: web.BaseRequest, body: bytes) -> Answer:
        now, headers = time.time(), request.headers
        subscription = self._find(request.raw_path)
        try:
            if request.method != "POST":
                raise Refusal(405, f"the method is {request.method}, not POST")
            check_vapid(headers.get("Authorization", ""), subscription.vapid_public_key, self.origin, now)
            check_headers(headers, body)
            push = Push(decrypt(body, subscription), headers, now)
        except Refusal as refusal:
            self._note(subscription, Request(headers, body, now, refusal.status))
            raise
        answer = subscription.next_answer()
        self._note(subscription, Request(headers, body, now, answer.status))
        if 200 <= answer.status < 300:
            if self._record:
                subscription.pushes.append(push)
            if self.on_push:
                self.on_push(subscription, push)
        return answer

    def _note(self, subscription: Subscription, request: Request) -> None:
        if self._record:
            subscription.requests.append(request)
