"""Checking rules: bring the reports up to date, read the figures, and settle what follows."""

import asyncio
from datetime import datetime, timedelta
from uuid import UUID

import structlog
from sqlmodel import col, select
from temporalio.exceptions import TemporalError

from core.alerts.sending import wake_senders
from core.autopilot import health
from core.autopilot.evaluating import Evaluator, reads_events
from core.autopilot.freshness import catch_up
from core.autopilot.rules import AUTOMATION_RULES, TICK, AutomationRuleView, definition_of
from core.autopilot.settling import settle, settle_fault
from core.errors import Conflict, Unavailable
from core.resources.context import Context
from core.stores import Stores
from core.stores.outages import is_outage
from core.stores.workflows import ensure_workflow
from models.autopilot import RULES_WORKFLOW, AutomationRule
from models.base import utc_now

log = structlog.get_logger(__name__)

_LAG_SECONDS = 8
_ANSWER_SECONDS = 120


async def check_rules(stores: Stores, only: UUID | None = None) -> None:
    """Those that are due, or `only` that one. To run it again repeats nothing."""
    async with stores.session() as session:
        running = select(AutomationRule).where(col(AutomationRule.status) != "paused")
        rules = (await session.exec(running.order_by(col(AutomationRule.created_at)))).all()
    due = [rule for rule in rules if (rule.id == only if only else _is_due(rule, utc_now()))]
    of_events = [rule for rule in due if reads_events(definition_of(rule))]
    # A rule on the system's health must not wait for the very writer that it watches.
    for rule in due:
        if rule not in of_events:
            await _check(stores, rule, "")
    await wake_senders(stores)
    if of_events:
        stale = await catch_up(stores)
        for rule in of_events:
            await _check(stores, rule, stale)
        await wake_senders(stores)
    if not only:
        await _record_lag(stores)


async def check_now(stores: Stores, id: UUID) -> AutomationRuleView:
    """In the worker, like any other check."""
    async with stores.session() as session:
        if (await AUTOMATION_RULES.get(session, id)).status == "paused":
            raise Conflict("This rule is paused.", code="paused")
    await ensure_workflow(stores, RULES_WORKFLOW, id)
    handle = (await stores.temporal()).get_workflow_handle(f"{RULES_WORKFLOW}-{id}")
    try:
        await asyncio.wait_for(handle.result(), _ANSWER_SECONDS)
    except (TimeoutError, TemporalError) as error:
        raise Unavailable(
            "The check has not ended. Look at the rule again shortly.", retry_after=30
        ) from error
    async with stores.session() as session:
        return await AUTOMATION_RULES.get(session, id)


def _is_due(rule: AutomationRule, now: datetime) -> bool:
    interval = timedelta(seconds=rule.interval_seconds)
    # Ticks are not exact, and one that came a moment early would cost a whole minute.
    return rule.checked_at is None or now + TICK / 2 >= rule.checked_at + interval


async def _check(stores: Stores, rule: AutomationRule, stale: str) -> None:
    at = utc_now()
    try:
        async with stores.session() as session:
            evidence = await (await Evaluator.of(stores, session, definition_of(rule))).gather(
                at, stale=stale
            )
        async with stores.session() as session, session.begin():
            await settle(Context(session, stores.settings), rule, evidence, at)
    except Exception as error:
        if is_outage(error):
            raise
        # One rule's fault must not keep the others from running.
        log.exception("rule_check_failed", rule_id=str(rule.id))
        async with stores.session() as session, session.begin():
            await settle_fault(Context(session, stores.settings), rule, at)


async def _record_lag(stores: Stores) -> None:
    try:
        await asyncio.wait_for(health.lag_now(stores, utc_now()), _LAG_SECONDS)
    except Exception as error:
        if not is_outage(error):
            raise
