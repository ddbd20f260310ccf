"""What a rule would have done over the last week, and how its subjects stand now. Nothing is changed."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from uuid import UUID

from pydantic import Field
from sqlmodel.ext.asyncio.session import AsyncSession

from core.autopilot.deciding import (
    Change,
    Decision,
    Figure,
    Finding,
    Key,
    Past,
    Step,
    Subject,
    Verdict,
    decide,
)
from core.autopilot.definition import Definition, check_definition
from core.autopilot.evaluating import Evaluator, judge_all, reads_events
from core.autopilot.firings import read_pasts
from core.autopilot.rules import AUTOMATION_RULES, definition_of
from core.autopilot.subjects import Roster
from core.autopilot.windows import DAY_SECONDS, is_whole_days, length_of
from core.autopilot.wording import describe_firing, describe_problems
from core.resources.fields import View
from core.stores import Stores
from core.system.pipeline import read_pipeline
from models.base import utc_now

BACKTEST_DAYS = 7

_SHOWN = 200
_HOUR = 3600
# A rule with many subjects is replayed in longer steps, to stay near this many verdicts.
_MAX_VERDICTS = 150_000
_STEP_HOURS = (1, 2, 3, 6, 12, 24)
_URGENCY: tuple[Finding, ...] = ("met", "unknown", "too_small", "not_met")


class _Judged(View):
    subject_id: UUID | None
    subid: str
    subject_name: str
    figures: list[Figure]


class BacktestFiring(_Judged):
    at: datetime
    summary: str
    change: Change | None
    cleared_at: datetime | None = Field(None, description="For an alert whose condition ended.")


class Backtest(View):
    firings: list[BacktestFiring] = Field(description=f"The first {_SHOWN}.")
    total: int
    checks: int
    step_seconds: int = Field(description="The time between the replayed checks.")
    problem: str = Field(description="What could not be judged.")


class RuleStanding(_Judged):
    finding: Finding
    step: Step = Field(description="What the next check would do.")
    reason: str
    held_until: datetime | None


class RuleStandings(View):
    items: list[RuleStanding] = Field(description=f"Up to {_SHOWN}, those that meet the conditions first.")
    total: int


async def backtest(stores: Stores, session: AsyncSession, rule: Definition, now: datetime) -> Backtest:
    """As if it had been active, with the figures as they are known now. Everything starts out running."""
    check_definition(rule)
    evaluator, roster = await Evaluator.of(stores, session, rule), await Roster.load(session, rule)
    present = await evaluator.gather(now, stale=await _stale(stores, rule))
    step = step_seconds(rule, len(roster.subjects(present.seen, now)))
    moments = _moments(now, step, evaluator.midnight_before(now))
    replay = _Replay(rule)
    for at in moments:
        evidence = present if at == now else await evaluator.gather(at, past=True)
        replay.problems.update(evidence.missing)
        for subject, verdict in judge_all(roster, evidence, at, replay.open):
            replay.check(subject, verdict, at)
    return Backtest(
        firings=replay.firings[:_SHOWN],
        total=len(replay.firings),
        checks=len(moments),
        step_seconds=step,
        problem=describe_problems(replay.problems),
    )


async def backtest_saved(stores: Stores, session: AsyncSession, id: UUID) -> Backtest:
    return await backtest(stores, session, definition_of(await AUTOMATION_RULES.get(session, id)), utc_now())


async def standings(stores: Stores, session: AsyncSession, id: UUID) -> RuleStandings:
    saved, now = await AUTOMATION_RULES.get(session, id), utc_now()
    rule = definition_of(saved)
    evidence = await (await Evaluator.of(stores, session, rule)).gather(now, stale=await _stale(stores, rule))
    pasts = await read_pasts(session, id, rule, saved.status == "dry_run", now)
    judged = judge_all(await Roster.load(session, rule), evidence, now)
    judged.sort(key=lambda it: (_URGENCY.index(it[1].finding), it[0].name.lower()))
    items = []
    for subject, verdict in judged[:_SHOWN]:
        past = pasts.get(subject.key, Past())
        decision = decide(rule, subject, verdict, past, now)
        outlook = {"finding": verdict.finding, "step": decision.step, "reason": decision.reason}
        items.append(
            RuleStanding.model_validate(
                {**_named(subject, verdict), **outlook, "held_until": past.held_until}
            )
        )
    return RuleStandings(items=items, total=len(judged))


def step_seconds(rule: Definition, subjects: int) -> int:
    """A quarter of the shortest window, but at least an hour. Whole days change only at midnight."""
    rolling = [length_of(it.window) for it in rule.conditions if not is_whole_days(it.window)]
    wanted = min([length / 4 for length in rolling] or [DAY_SECONDS])
    if rule.action.type == "change_cap":
        wanted = min(wanted, rule.cooldown_seconds)
    fitting = max((hours for hours in _STEP_HOURS if hours * _HOUR <= wanted), default=1)
    affordable = (it for it in _STEP_HOURS if BACKTEST_DAYS * 24 // it * subjects <= _MAX_VERDICTS)
    return max(fitting, next(affordable, 24)) * _HOUR


class _Replay:
    def __init__(self, rule: Definition) -> None:
        self._rule = rule
        self._changed: dict[Key, Subject] = {}
        self._last_fired: dict[Key, datetime] = {}
        self.open: dict[Key, BacktestFiring] = {}
        self.firings: list[BacktestFiring] = []
        self.problems: set[str] = set()

    def check(self, present: Subject, verdict: Verdict, at: datetime) -> None:
        key = present.key
        subject = self._changed.get(key) or replace(present, running=present.running or self._stops)
        past = Past(self._last_fired.get(key), key in self.open)
        decision = decide(self._rule, subject, verdict, past, at)
        if decision.step == "clear":
            self.open.pop(key).cleared_at = at
        elif decision.step == "refuse":
            self.problems.add(decision.reason)
        elif decision.step == "fire":
            self._fire(subject, verdict, decision, at)

    @property
    def _stops(self) -> bool:
        """Whatever such a rule has really stopped is what its backtest should show."""
        return self._rule.action.type in ("pause", "block_subid")

    def _fire(self, subject: Subject, verdict: Verdict, decision: Decision, at: datetime) -> None:
        change = decision.change
        summary = describe_firing(change, verdict.figures, dry=True)
        firing = BacktestFiring.model_validate(
            {**_named(subject, verdict), "at": at, "summary": summary, "change": change}
        )
        self.firings.append(firing)
        self._last_fired[subject.key] = at
        if change is None:
            self.open[subject.key] = firing
        elif self._stops:
            self._changed[subject.key] = replace(subject, running=False)
        else:
            self._changed[subject.key] = replace(subject, caps={change.field: int(change.after)})


def _moments(now: datetime, step: int, midnight: datetime) -> Sequence[datetime]:
    """In step with the last midnight, and ending with now."""
    origin, end = int(midnight.timestamp()), now.timestamp()
    grid = range(origin - BACKTEST_DAYS * DAY_SECONDS, int(end), step)
    return [*(datetime.fromtimestamp(it, UTC) for it in grid if it >= end - BACKTEST_DAYS * DAY_SECONDS), now]


async def _stale(stores: Stores, rule: Definition) -> str:
    return (await read_pipeline(stores)).stall_reason if reads_events(rule) else ""


def _named(subject: Subject, verdict: Verdict) -> dict[str, object]:
    key = subject.key
    return {
        "subject_id": key.id,
        "subid": key.subid,
        "subject_name": subject.name,
        "figures": verdict.figures,
    }
