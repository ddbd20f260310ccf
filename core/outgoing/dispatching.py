"""Handing stored postbacks to Temporal, and dropping old ones."""

import asyncio
import time
from datetime import timedelta
from uuid import UUID

import structlog
from sqlalchemy import delete, update
from sqlmodel import col, select

from core.outgoing.states import OVERDUE
from core.stores import Stores
from models.base import utc_now
from models.outgoing import OUTGOING_TASK_QUEUE, OUTGOING_WORKFLOW, OutgoingPostback

log = structlog.get_logger(__name__)

_ROWS_PER_ROUND = 50
_POLL_SECONDS = 0.5
_PRUNE_SECONDS = 3600
# Longer than the broker keeps the subscription, or a replay could send it again.
_SUBSCRIPTIONS_KEPT = timedelta(days=30)


async def keep_dispatching(stores: Stores) -> None:
    prune_at = time.monotonic()
    while True:
        try:
            while await dispatch(stores) == _ROWS_PER_ROUND:
                pass
            if time.monotonic() >= prune_at:
                prune_at = time.monotonic() + _PRUNE_SECONDS
                await prune(stores)
        # The rows stay due, and the worker has launches to run.
        except Exception as error:
            log.warning("postbacks_not_dispatched", error=repr(error))
        await asyncio.sleep(_POLL_SECONDS)


async def dispatch(stores: Stores) -> int:
    """A row is marked only once Temporal has it. Waking a workflow twice does no harm."""
    wake_at = col(OutgoingPostback.wake_at)
    due = select(OutgoingPostback.id, OutgoingPostback.thread_id).where(wake_at <= utc_now())
    locked = due.order_by(wake_at).limit(_ROWS_PER_ROUND).with_for_update(skip_locked=True)
    async with stores.session() as session, session.begin():
        if threads := dict((await session.exec(locked)).all()):
            await asyncio.gather(*(_wake(stores, thread) for thread in set(threads.values())))
            handed_over = update(OutgoingPostback).where(col(OutgoingPostback.id).in_(threads))
            await session.exec(
                handed_over.values(wake_at=utc_now() + OVERDUE, updated_at=OutgoingPostback.updated_at)
            )
    return len(threads)


async def _wake(stores: Stores, thread_id: UUID) -> None:
    await (await stores.temporal()).start_workflow(
        OUTGOING_WORKFLOW,
        str(thread_id),
        id=f"{OUTGOING_WORKFLOW}-{thread_id}",
        task_queue=OUTGOING_TASK_QUEUE,
        start_signal="wake",
        rpc_timeout=timedelta(seconds=10),
    )


async def prune(stores: Stores) -> None:
    """A conversion's rows stay: they are the memory of what its receiver has been told."""
    old = delete(OutgoingPostback).where(
        col(OutgoingPostback.created_at) < utc_now() - _SUBSCRIPTIONS_KEPT,
        col(OutgoingPostback.conversion_id).is_(None),
        col(OutgoingPostback.status).in_(("delivered", "cancelled")),
    )
    async with stores.session() as session, session.begin():
        await session.exec(old)
