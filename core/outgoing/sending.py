"""Sending a thread's postbacks, one at a time and oldest first."""

import random
from collections.abc import Mapping
from datetime import timedelta
from functools import partial
from uuid import UUID

from sqlalchemy import update
from sqlmodel import col, select

from ch_schema.rows import Subscriber
from core.outgoing.calling import ANSWER_SECONDS, Call, call_receiver, wait_before_retry
from core.outgoing.forgetting import ERASED, forget_ids
from core.outgoing.macros import subscriber_values
from core.outgoing.states import close, set_due
from core.stores import Stores
from core.stores.outages import outlast_outages
from core.subscribers.store import find_subscribers
from models.base import utc_now
from models.outgoing import OPEN_STATUSES, OutgoingPostback, OutgoingRule

# No call begins while an earlier one may still be under way, in a worker that Temporal takes for dead.
_CALL_LEASE_SECONDS = 3 * ANSWER_SECONDS
# The writer queues a postback just before it stores the subscriber.
_WRITER_PATIENCE = timedelta(minutes=10)
_LOGGED_CALLS = 50
_INTERRUPTED = "The worker stopped before it stored an answer."


async def send_next(
    stores: Stores, thread_id: UUID, known: Mapping[str, Subscriber] | None = None
) -> float | None:
    """Makes at most one call. Returns the seconds until there is more to do, or None if there is nothing."""
    in_thread = (
        select(OutgoingPostback).filter_by(thread_id=thread_id).order_by(col(OutgoingPostback.version))
    )
    async with stores.session() as session:
        waiting = [it for it in await session.exec(in_thread) if it.status in OPEN_STATUSES]
    if not waiting:
        return None
    first = waiting[0]
    if first.next_attempt_at and (wait := (first.next_attempt_at - utc_now()).total_seconds()) > 0:
        return min(wait, 1) if first.status == "sending" else wait
    subscriber = None
    if first.subscriber_id:
        id = str(first.subscriber_id)
        subscriber = (known or {}).get(id) or (await find_subscribers(stores, [id])).get(id)
        if subscriber is None and utc_now() < first.updated_at + _WRITER_PATIENCE:
            return max(0.5, (utc_now() - first.updated_at).total_seconds() / 4)
        if subscriber and subscriber.status == "erased":
            await forget_ids(stores, [first.subscriber_id])
            return 0
    claim = await _claim(stores, first, subscriber)
    if claim is None:
        return 0
    call = await call_receiver(stores.settings, *claim)
    # To fail here would be to call again.
    retry_in = await outlast_outages(partial(_settle, stores, first.id, call))
    return retry_in or (0 if len(waiting) > 1 else None)


async def _claim(
    stores: Stores, seen: OutgoingPostback, subscriber: Subscriber | None
) -> tuple[OutgoingRule, dict[str, str]] | None:
    """The rule and the macros' values, unless the postback has changed since `seen` or must not be sent."""
    async with stores.session() as session, session.begin():
        postback = await session.get(OutgoingPostback, seen.id, with_for_update=True)
        if postback is None or (postback.status, postback.next_attempt_at) != (
            seen.status,
            seen.next_attempt_at,
        ):
            return None
        rule = await session.get_one(OutgoingRule, postback.rule_id)
        if postback.status == "sending":
            _log(postback, Call(at=postback.updated_at, verdict="unavailable", summary=_INTERRUPTED))
        overtaking = select(OutgoingPostback.id).where(
            OutgoingPostback.thread_id == postback.thread_id,
            OutgoingPostback.version > postback.version,
            col(OutgoingPostback.status) != "queued",
        )
        if postback.subscriber_id is None:
            close(postback, "cancelled", ERASED)
        elif subscriber is None:
            close(postback, "dead", "Its subscriber has not been stored.")
        elif postback.conversion_id and (await session.exec(overtaking)).first():
            close(postback, "superseded")
        elif rule.status != "active":
            close(postback, "dead", "Its rule was paused.")
        elif postback.conversion_id and postback.event not in rule.statuses:
            close(postback, "cancelled", "Its rule no longer sends this status.")
        else:
            set_due(postback, "sending", _CALL_LEASE_SECONDS)
            postback.traffic_click_id = subscriber.traffic_click_id
            own = {"postback_id": str(postback.id), "status": rule.statuses.get(postback.event, "")}
            return rule, subscriber_values(subscriber) | postback.facts | own
    return None


async def _settle(stores: Stores, id: UUID, call: Call) -> float | None:
    async with stores.session() as session, session.begin():
        postback = await session.get(OutgoingPostback, id, with_for_update=True)
        if postback is None:
            return None
        erased = postback.subscriber_id is None
        _log(postback, call.model_copy(update={"url": "", "answer": ""}) if erased else call)
        if call.verdict == "accepted":
            close(postback, "delivered")
            if postback.conversion_id:
                outdated = update(OutgoingPostback).filter_by(thread_id=postback.thread_id, status="dead")
                older = outdated.where(col(OutgoingPostback.version) < postback.version)
                await session.exec(older.values(status="superseded"))
            return None
        postback.failures += 1
        delays = stores.settings.outgoing_retry_delays
        wait = wait_before_retry(delays, postback.failures, call.retry_after, random.random())
        if erased:
            close(postback, "cancelled", ERASED)
        elif wait is None or call.verdict == "refused":
            close(postback, "dead", call.summary)
        else:
            set_due(postback, "retrying", wait, call.summary)
            return wait
    return None


def _log(postback: OutgoingPostback, call: Call) -> None:
    postback.attempts = [*postback.attempts, call.model_dump(mode="json")][-_LOGGED_CALLS:]
    postback.attempt_count += 1
