"""What a push service's answer means, and when to try again."""

from collections.abc import Sequence
from typing import NamedTuple

from models.messages import MAX_ATTEMPTS, Outcome

# A launch stays open while its retries wait, so even a TTL of weeks does not keep them for longer.
MAX_RETRY_WINDOW_SECONDS = 2 * 86_400


class Judgement(NamedTuple):
    outcome: Outcome
    reason: str = ""


SUCCESS = Judgement("success")
THROTTLED = Judgement("retry", "throttled")


def judge_answer(status: int) -> Judgement:
    if 200 <= status < 300:
        return SUCCESS
    if status in (404, 410):
        return Judgement("gone")
    if status in (406, 429):
        return THROTTLED
    if status >= 500:
        return Judgement("retry", "service_error")
    # These say that our key, clock or claims are wrong, and nothing about the subscription.
    return Judgement("fail", "unauthorized" if status in (401, 403) else "rejected")


def judge_silence(was_sent: bool) -> Judgement:
    """Only what surely did not arrive is tried again."""
    return Judgement("unknown", "no_answer") if was_sent else Judgement("retry", "no_connection")


def backoff(delays: Sequence[int], failures: int) -> int:
    """The wait after a push that had already failed `failures` times fails again."""
    return delays[min(failures, len(delays) - 1)]


def may_attempt(attempt: int, at: float, first_at: int, ttl_seconds: int) -> bool:
    return attempt <= MAX_ATTEMPTS and at < first_at + min(ttl_seconds, MAX_RETRY_WINDOW_SECONDS)


def tier_for(delays: Sequence[int], wait: float) -> int:
    """The slowest retry topic that is not too slow for `wait`, or else the fastest."""
    return max((tier for tier, delay in enumerate(delays) if delay <= wait + 0.5), default=0)
