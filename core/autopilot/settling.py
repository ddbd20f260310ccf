"""What one check of one rule changes. Actions, firings, audit entries and messages commit together."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import update

from core.alerts.messages import Event, News, announce
from core.audit.recording import record_audit
from core.autopilot import acting, firings
from core.autopilot.deciding import Change, Figure, Past, Subject, Verdict, decide
from core.autopilot.evaluating import Evidence, judge_all
from core.autopilot.firings import RuleFiringView, end_firing
from core.autopilot.rules import definition_of
from core.autopilot.subjects import Roster
from core.autopilot.wording import describe_figures, describe_firing, describe_problems
from core.errors import ProductError
from core.resources.context import Context
from models.autopilot import AutomationRule, RuleFiring
from models.base import utc_now

# The rest wait for the next check, so that no transaction holds its locks for long.
MAX_FIRINGS = 500

_EVENT_OF_STATUS: dict[str, Event] = {
    "dry_run": "rule.would_fire",
    "open": "alert.raised",
    "applied": "rule.acted",
}


async def settle(context: Context, seen: AutomationRule, evidence: Evidence, at: datetime) -> None:
    if rule := await _lock_unchanged(context, seen, at):
        await _Check(context, rule).run(evidence, at)


async def settle_fault(context: Context, seen: AutomationRule, at: datetime) -> None:
    if rule := await _lock_unchanged(context, seen, at):
        await _note_check(context, rule, at, "The check failed. The worker's log has the cause.")


class _Check:
    def __init__(self, context: Context, rule: AutomationRule) -> None:
        self._context, self._rule, self._definition = context, rule, definition_of(rule)
        self._dry = rule.status == "dry_run"
        self._told: defaultdict[Event, list[tuple[str, dict[str, Any]]]] = defaultdict(list)
        self._problems: list[str] = []

    async def run(self, evidence: Evidence, at: datetime) -> None:
        session, rule, now = self._context.session, self._definition, utc_now()
        roster = await Roster.load(session, rule)
        for firing in await firings.stops_in_force(session, rule):
            if roster.is_reversed(firings.key_of(firing)):
                end_firing(firing, "overridden", now)
        pasts = await firings.read_pasts(session, self._rule.id, rule, self._dry, now)
        standing = await firings.standing_firings(session, self._rule.id)
        self._problems += evidence.missing
        fired = 0
        for subject, verdict in judge_all(roster, evidence, at, standing):
            decision = decide(rule, subject, verdict, pasts.get(subject.key, Past()), now)
            open_firing = standing.pop(subject.key, None)
            if decision.step == "clear" and open_firing:
                self._clear(open_firing, verdict.figures if subject.running else None)
            elif decision.step == "refuse":
                self._problems.append(decision.reason)
            elif decision.step == "fire" and fired < MAX_FIRINGS:
                fired += await self._fire(subject, verdict, decision.change)
        for firing in standing.values():
            self._clear(firing, None)
        for event, told in self._told.items():
            lines, records = zip(*told, strict=True)
            await announce(self._context, News(event, self._rule.id, self._rule.name, lines, records))
        await _note_check(self._context, self._rule, at, describe_problems(self._problems))

    async def _fire(self, subject: Subject, verdict: Verdict, change: Change | None) -> bool:
        context, rule = self._context, self._rule
        firing = RuleFiring(
            rule_id=rule.id,
            rule_name=rule.name,
            level=rule.level,
            subject_id=subject.key.id,
            subid=subject.key.subid,
            subject_name=subject.name,
            action=self._definition.action.type,
            status="dry_run" if self._dry else "applied" if change else "open",
            summary=describe_firing(change, verdict.figures, self._dry),
            change=change.model_dump(mode="json") if change else None,
            figures=[figure.model_dump(mode="json") for figure in verdict.figures],
            hold_seconds=self._definition.hold_seconds,
        )
        if change and not self._dry:
            try:
                async with context.session.begin_nested():
                    if not await acting.carry_out(context, firing, change):
                        return False
            except ProductError as refusal:
                self._problems.append(f"“{subject.name}” could not be changed. {refusal.message}")
                return False
        # After the change's own audit entry, which must not pass for a later edit.
        firing.created_at = utc_now()
        context.session.add(firing)
        details = {"firing_id": firing.id, "subject": subject.name, "summary": firing.summary}
        record_audit(
            context, "dry_run" if self._dry else "fire", "automation_rule", rule.id, rule.name, after=details
        )
        self._tell(_EVENT_OF_STATUS[firing.status], firing, firing.summary)
        return True

    def _clear(self, firing: RuleFiring, figures: Sequence[Figure] | None) -> None:
        end_firing(firing, "cleared", utc_now())
        if firing.status == "cleared":
            why = describe_figures(figures) if figures else "It is no longer active, or no longer in scope."
            self._tell("alert.cleared", firing, why)

    def _tell(self, event: Event, firing: RuleFiring, text: str) -> None:
        record = RuleFiringView.model_validate(firing).model_dump(mode="json")
        self._told[event].append((f"{firing.subject_name}\n{text}", record))


async def _lock_unchanged(context: Context, seen: AutomationRule, at: datetime) -> AutomationRule | None:
    """None if the rule was edited while its figures were read, or if newer ones have been settled."""
    await context.take_turn(acting.TURN)
    rule = await context.session.get(AutomationRule, seen.id, with_for_update={"key_share": True})
    if rule is None or rule.updated_at != seen.updated_at or (rule.checked_at and rule.checked_at > at):
        return None
    return rule


async def _note_check(context: Context, rule: AutomationRule, at: datetime, problem: str) -> None:
    """A problem is told once, when a second check in a row has one."""
    told = bool(problem and (rule.problem_told or (rule.problem and rule.status == "active")))
    if told and not rule.problem_told:
        await announce(context, News("rule.blocked", rule.id, rule.name, [problem]))
    elif rule.problem_told and not told:
        await announce(context, News("rule.unblocked", rule.id, rule.name, ["Nothing holds it up any more."]))
    # `updated_at` stays the time of the last edit.
    values = {"checked_at": at, "problem": problem, "problem_told": told, "updated_at": rule.updated_at}
    await context.session.exec(update(AutomationRule).filter_by(id=rule.id).values(values))
