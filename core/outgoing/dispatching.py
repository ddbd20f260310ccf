"""Making each postback's first call, and handing whatever has to wait to Temporal.

Most postbacks need one call, and a workflow costs several times as much as that.
"""

import asyncio
import time
from collections.abc import Mapping
from datetime import timedelta
from uuid import UUID

import structlog
from sqlalchemy import delete, update
from sqlalchemy.sql.dml import Update
from sqlmodel import col, select

from ch_schema.rows import Subscriber
from core.outgoing.calling import ANSWER_SECONDS
from core.outgoing.sending import send_next
from core.outgoing.states import OVERDUE
from core.stores import Stores
from core.stores.workflows import wake_workflow
from core.subscribers.store import find_subscribers
from models.base import utc_now
from models.outgoing import OUTGOING_TASK_QUEUE, OUTGOING_WORKFLOW, OutgoingPostback

log = structlog.get_logger(__name__)

_CALLS_AT_ONCE = 100
_POLL_SECONDS = 0.5
# The writer stores a subscriber a moment after its postback.
_STORING_TIME = timedelta(seconds=10)
_PRUNE_SECONDS = 3600
# Longer than the broker keeps the subscription, or a replay could send it again.
_SUBSCRIPTIONS_KEPT = timedelta(days=30)


async def keep_dispatching(stores: Stores) -> None:
    calls: set[asyncio.Task[None]] = set()
    prune_at = time.monotonic()
    try:
        while True:
            # Waiting for half of the places keeps the batches large.
            while len(calls) > _CALLS_AT_ONCE // 2:
                await asyncio.wait(calls, return_when=asyncio.FIRST_COMPLETED)
            threads: set[UUID] = set()
            try:
                if time.monotonic() >= prune_at:
                    prune_at = time.monotonic() + _PRUNE_SECONDS
                    await prune(stores)
                threads, subscribers = await _take_due(stores, _CALLS_AT_ONCE - len(calls))
            # The rows stay due, and the worker has launches to run.
            except Exception as error:
                log.warning("postbacks_not_dispatched", error=repr(error))
            for thread_id in threads:
                calls.add(call := asyncio.create_task(_send(stores, thread_id, subscribers)))
                call.add_done_callback(calls.discard)
            if not threads:
                await asyncio.sleep(_POLL_SECONDS)
    finally:
        # A call that is cut short would have to be made again.
        if calls:
            await asyncio.wait(calls, timeout=ANSWER_SECONDS)


async def _take_due(stores: Stores, limit: int) -> tuple[set[UUID], dict[str, Subscriber]]:
    """The rows come due again in a while, in case this process dies with them."""
    now, wake_at = utc_now(), col(OutgoingPostback.wake_at)
    due = select(OutgoingPostback).where(wake_at <= now).order_by(wake_at).limit(limit)
    async with stores.session() as session, session.begin():
        rows = (await session.exec(due.with_for_update(skip_locked=True))).all()
        known = await find_subscribers(stores, {str(it.subscriber_id) for it in rows if it.subscriber_id})
        taken = {
            it.id: it.thread_id
            for it in rows
            if str(it.subscriber_id) in known or it.created_at < now - _STORING_TIME
        }
        if taken:
            await session.exec(_wake_later(0).where(col(OutgoingPostback.id).in_(taken)))
    return set(taken.values()), known


async def _send(stores: Stores, thread_id: UUID, subscribers: Mapping[str, Subscriber]) -> None:
    try:
        wait = await send_next(stores, thread_id, subscribers)
        if wait is not None:
            async with stores.session() as session, session.begin():
                await session.exec(_wake_later(wait).filter_by(thread_id=thread_id, status="queued"))
            await wake_workflow(stores, OUTGOING_WORKFLOW, thread_id, OUTGOING_TASK_QUEUE)
    except Exception as error:
        log.warning("postback_put_off", thread_id=str(thread_id), error=repr(error))


def _wake_later(seconds: float) -> Update:
    wake_at = utc_now() + timedelta(seconds=seconds) + OVERDUE
    return update(OutgoingPostback).values(wake_at=wake_at, updated_at=OutgoingPostback.updated_at)


async def prune(stores: Stores) -> None:
    """A conversion's rows stay: they are the memory of what its receiver has been told."""
    old = delete(OutgoingPostback).where(
        col(OutgoingPostback.created_at) < utc_now() - _SUBSCRIPTIONS_KEPT,
        col(OutgoingPostback.conversion_id).is_(None),
        col(OutgoingPostback.status).in_(("delivered", "cancelled")),
    )
    async with stores.session() as session, session.begin():
        await session.exec(old)
