"""Whether a DSP may be asked now. Each process keeps its own account, with no call to a store."""

from collections import deque
from typing import Literal

FIRST_REST_SECONDS, _LONGEST_REST_SECONDS = 15, 300
FAILURES_IN_A_ROW = 10

_WINDOW, _FAILURES_IN_WINDOW = 50, 35
# Longer than any request takes, so that one trial is over before the next.
_TRIAL_SECONDS = 1


class Health:
    """After a rest one request is let through. If that fails too, the rest doubles."""

    def __init__(self) -> None:
        self._failed: deque[bool] = deque(maxlen=_WINDOW)
        self._streak, self._rest = 0, 0
        self._rest_began, self._rests_until = 0.0, 0.0
        self._second, self._requests = 0, 0

    def refusal(self, now: float, max_per_second: int) -> Literal["resting", "rate_limited"] | None:
        """None admits one request."""
        if now < self._rests_until:
            return "resting"
        if int(now) != self._second:
            self._second, self._requests = int(now), 0
        if 0 < max_per_second <= self._requests:
            return "rate_limited"
        self._requests += 1
        if self._rest:
            self._rests_until = now + _TRIAL_SECONDS
        return None

    def record(self, asked_at: float, now: float, failed: bool) -> None:
        # Requests that were under way when a rest began say nothing new.
        if asked_at < self._rest_began:
            return
        self._failed.append(failed)
        self._streak = self._streak + 1 if failed else 0
        if not failed:
            self._rest, self._rests_until = 0, 0
        elif self._rest or self._streak >= FAILURES_IN_A_ROW or sum(self._failed) >= _FAILURES_IN_WINDOW:
            self._rest = min(self._rest * 2, _LONGEST_REST_SECONDS) or FIRST_REST_SECONDS
            self._rest_began, self._rests_until = now, now + self._rest
            self._failed.clear()
