"""What can be said with confidence of a creative: that it wins, loses, wears out or drives people away."""

import math
from collections.abc import Mapping
from typing import Literal

import numpy as np

from core.rotation.bandit import Floats
from core.rotation.scoring import Tally

Label = Literal["winner", "loser", "undecided", "on_test"]
PauseReason = Literal["loser", "fatigue", "unsubscribes"]

_CONFIDENCE = 0.95
# Many creatives are judged every day, so a difference must be well beyond chance.
_STANDARD_ERRORS = 3
_WORN_OUT = -0.3
_LEAST_DAYS = 4
_UNSUBSCRIBE_FACTOR = 2


def label_of(profits: Floats, column: int, tested: list[int]) -> Label:
    """By how often its draws beat the average of the other columns that have had their test."""
    if column not in tested:
        return "on_test"
    if len(tested) == 1:
        return "undecided"
    others = profits[:, [at for at in tested if at != column]].mean(axis=1)
    chance = np.mean(profits[:, column] > others)
    return "winner" if chance >= _CONFIDENCE else "loser" if chance <= 1 - _CONFIDENCE else "undecided"


def fatigue_of(days: Mapping[int, Tally]) -> tuple[float | None, bool]:
    """The change of CTR from the first third of its days on show to the last, and whether it has worn out."""
    shown = [days[day] for day in sorted(days) if days[day].impressions]
    if len(shown) < _LEAST_DAYS:
        return None, False
    third = math.ceil(len(shown) / 3)
    early, late = (
        (sum(it.clicks for it in part), sum(it.impressions for it in part))
        for part in (shown[:third], shown[-third:])
    )
    if not early[0]:
        return None, False
    change = late[0] / late[1] / (early[0] / early[1]) - 1
    return change, change <= _WORN_OUT and _is_higher(*early, *late)


def drives_away(own: Tally, all_unsubscribed: float, all_sent: float) -> bool:
    left, sent = all_unsubscribed - own.unsubscribed, all_sent - own.sent
    far_more = own.unsubscribed * sent >= _UNSUBSCRIBE_FACTOR * left * own.sent
    return far_more and _is_higher(own.unsubscribed, own.sent, left, sent)


def _is_higher(events: float, trials: float, other_events: float, other_trials: float) -> bool:
    """Square roots even out the noise of counts, so that this also holds for a handful of events."""
    if not (trials and other_trials):
        return False
    lead = math.sqrt(events / trials) - math.sqrt((other_events + 0.5) / other_trials)
    return 2 * lead >= _STANDARD_ERRORS * math.sqrt(1 / trials + 1 / other_trials)
