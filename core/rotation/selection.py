"""Which creative each recipient gets. Fan-out and the payload API both ask `choose`.

Arrays have a row for each recipient and a column for each creative. An exposure is known by its stamp: Unix
seconds, and in the `STAMP_BITS` below them a number that tells deliveries apart. 0 stands for never.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.rotation.bandit import Floats
from core.rotation.settings import RotationSettings, SelectionMode

Flags = NDArray[np.bool_]
Numbers = NDArray[np.int64]

NOTHING = -1
STAMP_BITS = 31

# Stepping by an irrational part of the circle spreads any run of rows over the weights almost exactly.
_PICK_STEPS = (0x9E3779B9, 0x6A09E667)
_EXPLORE_STEPS = (0xC13FA9A9, 0xBB67AE85)
_NEVER = np.iinfo(np.int64).max


@dataclass(frozen=True)
class Plan:
    """The creatives on offer. Of `preferences` each recipient is dealt one row, and the highest wins."""

    mode: SelectionMode
    settings: RotationSettings
    weights: Floats
    preferences: Floats
    # Only these are chosen by preference. The others get the exploration share, or what nothing else can.
    competing: Flags
    on_test: Flags
    created_at: Numbers

    @property
    def has_cycles(self) -> bool:
        return self.mode != "fixed" and self.settings.repeats == "after_cycle"

    @property
    def needs_history(self) -> bool:
        return len(self.weights) > 1 and (self.has_cycles or self.mode == "round_robin")


@dataclass(frozen=True)
class History:
    """Each creative's latest exposure, and the last stamp of each recipient's finished cycles."""

    latest: Numbers
    finished: Numbers

    @classmethod
    def blank(cls, recipients: int, creatives: int) -> "History":
        return cls(np.zeros((recipients, creatives), np.int64), np.zeros(recipients, np.int64))


@dataclass(frozen=True)
class Choice:
    """A column or NOTHING for each recipient, and `finished` as it stands after the choice."""

    columns: Numbers
    finished: Numbers


def choose(plan: Plan, launch: int, rows: Numbers, eligible: Flags, history: History) -> Choice:
    """A recipient's answer depends on its own row of each argument alone, however a launch is paged."""
    candidates, finished = eligible, history.finished
    if plan.has_cycles:
        unseen = eligible & _left_in_cycle(plan, history)
        complete = ~unseen.any(axis=1) & eligible.any(axis=1)
        candidates = np.where(np.expand_dims(complete, 1), eligible, unseen)
        finished = np.where(complete, history.latest.max(axis=1), finished)
    pick = _fractions(launch, rows, _PICK_STEPS)
    if plan.mode == "weighted_random":
        columns = _by_weight(candidates, plan.weights, pick)
    elif plan.mode == "round_robin":
        columns = _in_turn(candidates, history.latest, rows + launch)
    else:
        columns = _by_preference(plan, candidates, pick, _fractions(launch, rows, _EXPLORE_STEPS))
    return Choice(np.where(candidates.any(axis=1), columns, NOTHING), finished)


def _left_in_cycle(plan: Plan, history: History) -> Flags:
    seen = history.latest > history.finished[:, None]
    if plan.settings.cycle == "dynamic_cycle":
        return ~seen
    began = np.where(seen, history.latest, _NEVER).min(axis=1) >> STAMP_BITS
    left: Flags = ~seen & (plan.created_at <= began[:, None])
    return left


def _fractions(launch: int, rows: Numbers, steps: tuple[int, int]) -> Floats:
    around = rows.astype(np.uint32) * np.uint32(steps[0]) + np.uint32(launch * steps[1] & 0xFFFFFFFF)
    return around / 2**32


def _by_weight(candidates: Flags, weights: Floats, fractions: Floats) -> Numbers:
    bounds = np.cumsum(candidates * weights, axis=1)
    columns: Numbers = (bounds > (fractions * bounds[:, -1])[:, None]).argmax(axis=1)
    return columns


def _in_turn(candidates: Flags, latest: Numbers, turns: Numbers) -> Numbers:
    """The next after the one last seen. Newcomers are dealt evenly over the sequence."""
    counted = candidates.cumsum(axis=1)
    passed = counted[np.arange(len(turns)), latest.argmax(axis=1)]
    place = np.where(latest.any(axis=1), passed, turns) % np.maximum(counted[:, -1], 1)
    columns: Numbers = (counted > place[:, None]).argmax(axis=1)
    return columns


def _by_preference(plan: Plan, candidates: Flags, pick: Floats, explore: Floats) -> Numbers:
    competing, untested = candidates & plan.competing, candidates & plan.on_test
    dealt = plan.preferences[(pick * len(plan.preferences)).astype(np.int64)]
    best: Numbers = np.where(competing, dealt, -np.inf).argmax(axis=1)
    exploring = (explore * 100 < plan.settings.exploration_percent) | ~competing.any(axis=1)
    exploring &= untested.any(axis=1)
    best[exploring] = _by_weight(untested[exploring], plan.weights, pick[exploring])
    return best
