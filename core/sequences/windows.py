"""Whose wait for a step is over. A wait starts at a subscription or, for re-engagement, at the last click."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Literal, NamedTuple

from models.sequences import SequenceStep

Trigger = Literal["age", "inactivity"]

_PROMPT_BELOW_SECONDS = 3600
_LONGEST_SPACING_SECONDS = 3600


class Window(NamedTuple):
    """Waits that started after `since` and no later than `until`."""

    since: datetime
    until: datetime


def window_of(step: SequenceStep, switched: Sequence[float], now: datetime) -> Window:
    after = timedelta(seconds=step.after_seconds)
    since = now - after - timedelta(seconds=step.late_seconds)
    if step.catch_up_from and step.catch_up_until and now < step.catch_up_until:
        since = min(since, step.catch_up_from)
    first_on = datetime.fromtimestamp(switched[0], UTC) if switched else now
    entered = first_on if step.trigger == "age" else first_on - after
    return Window(max(since, step.counts_from, entered), now - after)


def times_on(switched: Sequence[float], window: Window) -> list[Window]:
    """The parts of the window during which the sequence was on."""
    edges = [datetime.fromtimestamp(at, UTC) for at in switched] + [window.until] * (len(switched) % 2)
    parts = (
        Window(max(on, window.since), min(off, window.until))
        for on, off in zip(edges[::2], edges[1::2], strict=True)
    )
    return [part for part in parts if part.since < part.until]


def is_prompt(step: SequenceStep) -> bool:
    """Whether seconds matter to it."""
    return step.trigger == "age" and step.after_seconds < _PROMPT_BELOW_SECONDS


def spacing(earlier: SequenceStep, later: SequenceStep) -> timedelta:
    """Keeps two steps that were both held back from arriving together, and delays none that is on time."""
    apart = (later.after_seconds - earlier.after_seconds) / 2
    return timedelta(seconds=min(apart, _LONGEST_SPACING_SECONDS) if earlier.trigger == later.trigger else 0)
