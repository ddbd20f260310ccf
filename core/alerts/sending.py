"""Sending a subscription's messages one at a time and oldest first, so that none overtakes another."""

import random
from datetime import timedelta
from functools import partial
from uuid import UUID

from sqlalchemy import delete
from sqlmodel import col, select

from core.alerts.channels import Outcome, gap_seconds, hand_over
from core.alerts.messages import ALERT_MESSAGES, AlertMessageView
from core.alerts.subscriptions import ALERT_SUBSCRIPTIONS
from core.audit.recording import record_audit
from core.outgoing.calling import wait_before_retry
from core.resources.context import Context
from core.stores import Stores
from core.stores.outages import outlast_outages
from core.stores.workflows import wake_workflow
from core.system.settings import read_settings
from models.alerts import ALERT_WORKFLOW, WAITING_STATUSES, AlertMessage, AlertSubscription
from models.base import utc_now

_KEPT = timedelta(days=90)
_WAITING = col(AlertMessage.status).in_(WAITING_STATUSES)


async def wake_senders(stores: Stores) -> None:
    async with stores.session() as session:
        ids = (await session.exec(select(AlertMessage.subscription_id).where(_WAITING).distinct())).all()
    for id in ids:
        await wake_workflow(stores, ALERT_WORKFLOW, id)


async def send_next(stores: Stores, subscription_id: UUID) -> float | None:
    """Makes at most one attempt. Returns the seconds until there is more to do, or None if there is none."""
    own = select(AlertMessage).filter_by(subscription_id=subscription_id)
    async with stores.session() as session:
        subscription = await session.get(AlertSubscription, subscription_id)
        message = await session.scalar(own.where(_WAITING).order_by(col(AlertMessage.created_at)).limit(1))
        latest = own.filter_by(status="delivered").order_by(col(AlertMessage.created_at).desc())
        delivered = await session.scalar(latest.limit(1))
    if not (subscription and message and message.next_attempt_at):
        return None
    due = message.next_attempt_at
    if delivered:
        due = max(due, delivered.updated_at + timedelta(seconds=gap_seconds(subscription)))
    if (wait := (due - utc_now()).total_seconds()) > 0:
        return wait
    outcome = Outcome("refused", "Its subscription was paused.")
    if subscription.status == "active":
        outcome = await hand_over(stores.settings, subscription, message)
    # To fail here would be to send it again.
    await outlast_outages(partial(_settle, stores, message.id, outcome))
    return 0


async def send_test(context: Context, id: UUID) -> AlertMessageView:
    """At once and with no retry, ahead of whatever is waiting."""
    subscription = await context.session.get(AlertSubscription, id)
    if subscription is None:
        raise ALERT_SUBSCRIPTIONS.not_found(id)
    name = (await read_settings(context.session)).installation_name
    text = f"Alerts for “{subscription.name}” will arrive here."
    message = AlertMessage(subscription_id=id, event="test", title=f"Test from {name}", text=text)
    outcome = await hand_over(context.settings, subscription, message)
    await _note(context, message, outcome, None)
    context.session.add(message)
    record_audit(context, "test", "alert_subscription", id, subscription.name)
    return await ALERT_MESSAGES.get(context.session, message.id)


async def _settle(stores: Stores, id: UUID, outcome: Outcome) -> None:
    async with stores.session() as session, session.begin():
        if message := await session.get(AlertMessage, id):
            delays, failures = stores.settings.alert_retry_delays, message.attempt_count + 1
            wait = wait_before_retry(delays, failures, outcome.retry_after, random.random())
            await _note(Context(session, stores.settings), message, outcome, wait)
            own = delete(AlertMessage).filter_by(subscription_id=message.subscription_id)
            await session.exec(own.where(col(AlertMessage.created_at) < utc_now() - _KEPT))


async def _note(context: Context, message: AlertMessage, outcome: Outcome, retry_in: float | None) -> None:
    if outcome.moved_to:
        [subscription] = await ALERT_SUBSCRIPTIONS.lock(context, [message.subscription_id])
        await ALERT_SUBSCRIPTIONS.change(context, subscription, {"chat_id": outcome.moved_to})
    message.attempt_count += 1
    message.problem, message.next_attempt_at = outcome.problem, None
    if outcome.verdict == "accepted":
        message.status = "delivered"
    elif outcome.verdict == "refused" or retry_in is None:
        message.status = "dead"
    else:
        message.status, message.next_attempt_at = "retrying", utc_now() + timedelta(seconds=retry_in)
