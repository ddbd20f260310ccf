"""From figures to a decision. Checks and backtests both come through here, and nothing here reads a store."""

import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Literal, NamedTuple
from uuid import UUID

from pydantic import Field

from core.autopilot.definition import Definition, Measurement, Operator, RuleAction
from core.caps.limits import scale_cap
from core.resources.fields import View

Finding = Literal["met", "not_met", "too_small", "unknown"]
Step = Literal["fire", "clear", "refuse", "none"]

_COMPARE = {"<": operator.lt, "<=": operator.le, "=": operator.eq, ">=": operator.ge, ">": operator.gt}


class Key(NamedTuple):
    """A record, a subid of a source, or with no id the whole account."""

    id: UUID | None = None
    subid: str = ""


@dataclass(frozen=True)
class Subject:
    key: Key
    name: str
    # False once it is paused or blocked.
    running: bool = True
    caps: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Reading:
    """A value of None is a ratio with no denominator. With `missing`, the value means nothing."""

    value: Decimal | None = None
    missing: str = ""
    start: datetime | None = None
    end: datetime | None = None


class Figure(View):
    metric: str
    window: str
    day: int | None
    value: Decimal | None
    operator: Operator
    threshold: float
    met: bool | None = Field(description="Null while its data is stale or missing.")
    is_sample: bool
    start: datetime | None
    end: datetime | None = Field(description="Exclusive. For a cohort, these bound its subscription dates.")


class Change(View):
    field: str = Field(description="`status`, `blocklist`, or the cap's name.")
    before: str | int
    after: str | int


@dataclass(frozen=True)
class Verdict:
    finding: Finding
    figures: Sequence[Figure] = ()
    missing: str = ""


@dataclass(frozen=True)
class Past:
    last_fired: datetime | None = None
    # An alert or a dry run has fired, and its condition has held ever since.
    standing: bool = False
    held_until: datetime | None = None


@dataclass(frozen=True)
class Decision:
    step: Step
    reason: str = ""
    change: Change | None = None


def judge(rule: Definition, read: Callable[[Measurement], Reading]) -> Verdict:
    """Missing data matters only where it could change the answer."""
    tests: list[tuple[Measurement, Operator, float]] = [(it, it.operator, it.value) for it in rule.conditions]
    tests += [(it, ">=", it.at_least) for it in rule.samples]
    figures, missing = [], ""
    for position, (measurement, comparison, threshold) in enumerate(tests):
        reading = read(measurement)
        missing = missing or reading.missing
        value = None if reading.missing else reading.value
        met = value is not None and _COMPARE[comparison](value, Decimal(str(threshold)))
        figures.append(
            Figure(
                metric=measurement.metric,
                window=measurement.window,
                day=measurement.day,
                value=value,
                operator=comparison,
                threshold=threshold,
                met=None if reading.missing else met,
                is_sample=position >= len(rule.conditions),
                start=reading.start,
                end=reading.end,
            )
        )
    if failed := [figure for figure in figures if figure.met is False]:
        return Verdict("too_small" if failed[0].is_sample else "not_met", figures)
    return Verdict("unknown", figures, missing) if missing else Verdict("met", figures)


def decide(rule: Definition, subject: Subject, verdict: Verdict, past: Past, now: datetime) -> Decision:
    # Not on a sample that has shrunk: postbacks that stay at zero leave no sample either.
    if past.standing and (verdict.finding == "not_met" or not subject.running):
        return Decision("clear")
    if not subject.running:
        return Decision("none", "It is blocked already." if subject.key.subid else "It is not active.")
    if verdict.finding == "unknown":
        return Decision("refuse", verdict.missing)
    if verdict.finding != "met":
        return Decision("none", "Its sample is too small." if verdict.finding == "too_small" else "")
    if past.standing:
        return Decision("none", "It has fired, and the condition still holds.")
    if past.held_until and now < past.held_until:
        return Decision("none", "Somebody reversed this action, so it is left alone for a while.")
    if past.last_fired and now < past.last_fired + timedelta(seconds=rule.cooldown_seconds):
        return Decision("none", "It is in its cooldown.")
    return _plan(rule.action, subject)


def _plan(action: RuleAction, subject: Subject) -> Decision:
    if action.type == "alert":
        return Decision("fire")
    if action.type == "pause":
        return Decision("fire", change=Change(field="status", before="active", after="paused"))
    if action.type == "block_subid":
        return Decision("fire", change=Change(field="blocklist", before="allowed", after="blocked"))
    cap = subject.caps.get(action.cap, 0)
    if not cap and (action.percent or 0) > 0:
        return Decision("none", f"It has no {action.cap} cap to raise.")
    if not cap:
        return Decision("refuse", f"“{subject.name}” has no {action.cap} cap to lower.")
    if (moved := move_cap(action, cap)) == cap:
        return Decision("none", "Its cap has reached the rule's bound.")
    return Decision("fire", change=Change(field=action.cap, before=cap, after=moved))


def move_cap(action: RuleAction, cap: int) -> int:
    """A cap that is past the bound already stays where it is."""
    percent = action.percent or 0
    scaled = scale_cap(cap, percent)
    if percent > 0:
        return max(cap, min(max(scaled, cap + 1), action.maximum or cap))
    return min(cap, max(min(scaled, cap - 1), action.minimum or cap))
