"""One call to a receiver, and what its answer means."""

import time
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Literal

from pydantic import Field

from core.delivery.macros import fill_macros
from core.resources.fields import View
from core.security.guarded_client import GuardedClient, Reply, RequestFailed
from core.settings import Settings
from models.base import utc_now
from models.outgoing import OutgoingRule

ANSWER_SECONDS = 10
_ANSWER_BYTES = 1000
_JITTER = 0.25
_MAX_RETRY_AFTER_SECONDS = 86_400
_PASSING_STATUSES = (408, 425, 429)

Verdict = Literal["accepted", "refused", "unavailable"]


class Call(View):
    at: datetime
    method: str = ""
    url: str = Field("", description="As it was sent. Empty once the subscriber is erased.")
    verdict: Verdict
    summary: str
    status: int | None = None
    answer: str = Field("", description="The beginning of the answer's body.")
    milliseconds: int = 0
    retry_after: int = 0


async def call_receiver(settings: Settings, rule: OutgoingRule, values: Mapping[str, str]) -> Call:
    url = fill_macros(rule.url, values)
    call = Call(at=utc_now(), method=rule.method, url=url, verdict="unavailable", summary="")
    headers, body = {"Idempotency-Key": values["postback_id"]}, None
    if rule.method == "POST":
        url, _, query = url.partition("?")
        headers["Content-Type"], body = "application/x-www-form-urlencoded", query.encode()
    started = time.monotonic()
    try:
        reply = await GuardedClient(settings).request(
            rule.method,
            url,
            seconds=ANSWER_SECONDS,
            max_bytes=_ANSWER_BYTES,
            headers=headers,
            body=body,
            # A redirected POST loses its body, and would then pass for delivered.
            follow_redirects=body is None,
        )
    except RequestFailed as failure:
        call.summary, call.verdict = str(failure), verdict_of_failure(failure)
    else:
        call.status, call.summary = reply.status, f"It answered {reply.status}."
        call.answer = reply.body.decode(errors="replace")
        call.verdict, call.retry_after = verdict_of_reply(reply)
    call.milliseconds = round((time.monotonic() - started) * 1000)
    return call


def verdict_of_failure(failure: RequestFailed) -> Verdict:
    return "refused" if failure.cause in ("private_address", "bad_redirect") else "unavailable"


def verdict_of_reply(reply: Reply) -> tuple[Verdict, int]:
    """With the seconds that the receiver asks us to wait."""
    if 200 <= reply.status < 300:
        return "accepted", 0
    if reply.status < 500 and reply.status not in _PASSING_STATUSES:
        return "refused", 0
    asked = reply.headers.get("Retry-After", "")[:10]
    return "unavailable", min(int(asked), _MAX_RETRY_AFTER_SECONDS) if asked.isdecimal() else 0


def wait_before_retry(
    delays: Sequence[float], failures: int, retry_after: int, chance: float
) -> float | None:
    """After the `failures`-th failure, or None to give up. `chance` is from 0 to 1."""
    if failures > len(delays):
        return None
    return max(delays[failures - 1], retry_after) * (1 + _JITTER * chance)
