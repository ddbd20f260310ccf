"""Requests to one provider: signed, paced across all its campaigns, and repeated when that may help."""

import asyncio
import json
import math
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC
from typing import Any

from authlib.oauth2.auth import ClientAuth
from authlib.oauth2.rfc6749.parameters import prepare_token_request
from authlib.oauth2.rfc6750 import add_bearer_token
from pydantic import TypeAdapter, ValidationError

from core.partners.documents import Unreadable, pick, read_json
from core.partners.endpoints import Secret
from core.providers.mappings import ProviderEndpoint
from core.security.guarded_client import GuardedClient, Reply, RequestFailed
from core.stores import Stores
from core.tabular.values import read_moment
from models.base import utc_now

_MAX_ANSWER_BYTES = 10_000_000
_MAX_TOKEN_BYTES = 100_000
_MAX_WAIT_SECONDS = 86_400
_FIRST_BACKOFF_SECONDS = 0.5
_PASSING_CAUSES = ("timeout", "no_connection", "broken_answer")
_TOKEN = TypeAdapter[str](Secret)

# The key holds the time of the next free turn. A turn further off than ARGV[2] is not taken.
_TAKE_TURN = """
local clock = redis.call('TIME')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)
local wait = math.max(0, (redis.call('GET', KEYS[1]) or 0) - now, ARGV[3] + 0)
if wait <= ARGV[2] + 0 then redis.call('SET', KEYS[1], now + wait + ARGV[1], 'PX', wait + ARGV[1] + 1) end
return wait
"""


class ProviderFailed(Exception):
    """Its text quotes neither the URL nor the answer, since either could hold the credential."""

    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)
        self.status = status


class ProviderClient:
    def __init__(
        self, stores: Stores, endpoint: ProviderEndpoint, secret: str, account: str, *, patient: bool
    ) -> None:
        """Clients with the same `account` share its rate limit. Nobody is waiting for a `patient` one."""
        self.endpoint, self.secrets = endpoint, [secret]
        self._redis, self._http = stores.redis, GuardedClient(stores.settings)
        self._key = f"provider:turn:{account}"
        self._attempts, self._patience = (3, 90) if patient else (1, 5)
        self._token = ""

    async def ask(self, method: str, url: str, headers: Mapping[str, str], body: Any = None) -> Reply:
        """A 2xx answer. Raises ProviderFailed."""
        url, signed = self.endpoint.sign(url, self.secrets[0])
        signed = {**({} if body is None else {"Content-Type": "application/json"}), **headers, **signed}
        content = None if body is None else json.dumps(body).encode()
        if self.endpoint.auth.kind != "oauth2":
            return await self._send("The provider", method, url, signed, content, _MAX_ANSWER_BYTES)
        is_fresh = not self._token
        self._token = self._token or await self._fetch_token()
        _, bearing, _ = add_bearer_token(self._token, url, signed, None)
        try:
            return await self._send("The provider", method, url, bearing or {}, content, _MAX_ANSWER_BYTES)
        except ProviderFailed as failure:
            if is_fresh or failure.status != 401:
                raise
        self._token = ""
        return await self.ask(method, url, headers, body)

    async def _fetch_token(self) -> str:
        """Authlib writes the request and our guarded client sends it."""
        auth = self.endpoint.auth
        form = prepare_token_request("client_credentials", scope=auth.scope or None)
        plain = {"Accept": "application/json", "Content-Type": "application/x-www-form-urlencoded"}
        client = ClientAuth(auth.client_id, self.secrets[0], auth.client_auth)
        url, headers, form = client.prepare("POST", auth.token_url or "", plain, form)
        self.secrets.append(headers.get("Authorization", ""))
        reply = await self._send("The token URL", "POST", url, headers, form.encode(), _MAX_TOKEN_BYTES)
        try:
            token = _TOKEN.validate_python(pick(read_json(reply.body), "access_token"))
        except (Unreadable, ValidationError):
            raise ProviderFailed("The token URL gave no access token.") from None
        self.secrets.append(token)
        return token

    async def _send(
        self, who: str, method: str, url: str, headers: Mapping[str, str], body: bytes | None, max_bytes: int
    ) -> Reply:
        for attempt in range(self._attempts):
            await self._wait_for_turn()
            backoff = _FIRST_BACKOFF_SECONDS * 3**attempt
            try:
                reply = await self._http.request(
                    method,
                    url,
                    seconds=self.endpoint.timeout_seconds,
                    max_bytes=max_bytes,
                    headers=headers,
                    body=body,
                    # A redirect could carry the credential to another host.
                    follow_redirects=self.endpoint.auth.kind == "none",
                )
            except RequestFailed as error:
                failure = ProviderFailed(f"{who} could not be asked. {error}")
                if error.cause not in _PASSING_CAUSES:
                    break
            else:
                if reply.status // 100 == 2 and not reply.truncated:
                    return reply
                failure = ProviderFailed(f"{who} {_refusal(reply, max_bytes)}", reply.status)
                if reply.status not in (408, 429) and reply.status < 500:
                    break
                if (asked := _retry_after(reply)) or reply.status == 429:
                    await self._take_turn(0, _MAX_WAIT_SECONDS, asked or backoff * 4)
            if attempt + 1 < self._attempts:
                await asyncio.sleep(backoff)
        raise failure

    async def _wait_for_turn(self) -> None:
        wait = await self._take_turn(60 / self.endpoint.requests_per_minute, self._patience, 0)
        if wait > self._patience:
            raise ProviderFailed(
                f"The provider's rate limit allows no request for another {math.ceil(wait)} s."
            )
        await asyncio.sleep(wait)

    async def _take_turn(self, length: float, patience: float, not_before: float) -> float:
        milliseconds = (math.ceil(seconds * 1000) for seconds in (length, patience, not_before))
        return int(await self._redis.eval(_TAKE_TURN, 1, self._key, *milliseconds)) / 1000


def _refusal(reply: Reply, max_bytes: int) -> str:
    if reply.status // 100 == 2:
        return f"answered with more than {max_bytes:,} bytes."
    if reply.status // 100 == 3:
        return "redirects, and a credential follows no redirect. Enter the final URL."
    causes = {401: "refused the credential", 403: "refused access", 429: "is throttling us"}
    return f"{causes.get(reply.status, 'answered with an error')} (HTTP {reply.status})."


def _retry_after(reply: Reply) -> float:
    text, seconds = reply.headers.get("Retry-After", "").strip()[:40], 0.0
    with suppress(ValueError):
        seconds = int(text) if text.isdecimal() else (read_moment(text, UTC) - utc_now()).total_seconds()
    return min(max(seconds, 0), _MAX_WAIT_SECONDS)
