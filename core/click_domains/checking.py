"""Proving that a domain reaches this installation."""

import hmac
import secrets

from core.security.guarded_client import GuardedClient, RequestFailed
from core.security.keys import derive_key
from core.settings import Settings

# Under the path of clicks, and with a query, so that it passes exactly where they do.
CHECK_PATH = "/v1/events/click/domain/check"
_SECONDS = 5


def proof_for(settings: Settings, challenge: str) -> str:
    return hmac.digest(derive_key(settings.identity_key, "click domain"), challenge.encode(), "sha256").hex()


async def find_problem(settings: Settings, url: str) -> str:
    """Empty if there is none."""
    challenge = secrets.token_hex(16)
    try:
        reply = await GuardedClient(settings).request(
            "GET", f"{url}{CHECK_PATH}?c={challenge}", seconds=_SECONDS, max_bytes=100, follow_redirects=False
        )
    except RequestFailed as failure:
        return str(failure)
    if 300 <= reply.status < 400:
        return f"It redirects ({reply.status}). It has to pass requests on to the public API itself."
    if reply.status != 200:
        return f"It answered {reply.status}. It has to pass /v1/events/click/ on to the public API."
    if reply.body != proof_for(settings, challenge).encode():
        return "It answers, but from another site or installation."
    return ""
