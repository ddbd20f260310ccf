"""Erasing one subscriber: the writer blanks the row, and then its earlier versions are deleted."""

import asyncio
from contextlib import suppress
from uuid import UUID

from core.audit.recording import record_audit
from core.outgoing.forgetting import forget_ids, forget_subscriber
from core.resources.context import Context
from core.stores import Stores, clickhouse, topics
from core.stores.offsets import wait_until_written
from core.stores.optional_redis import unless_away
from core.stores.publishing import publish
from core.stores.workflows import ensure_workflow
from core.subscribers.changes import Erased, change_record
from core.subscribers.departures import note_departures
from core.subscribers.store import find_subscribers, require_subscriber
from models.base import utc_now
from models.subscriber_workflows import ERASURE_WORKFLOW

_CONFIRM_SECONDS = 3


async def request_erasure(stores: Stores, context: Context, id: UUID) -> None:
    await require_subscriber(stores, id)
    record_audit(context, "erase", "subscriber", id)
    await context.session.flush()
    await ensure_workflow(stores, ERASURE_WORKFLOW, id)
    # Stops the pushes that are queued already.
    await unless_away(note_departures(stores.redis, [str(id)]))


async def wait_for_blank(stores: Stores, id: UUID) -> None:
    """Returns when the subscriber is no longer listed, or after a moment if the writer is behind."""
    with suppress(TimeoutError):
        async with asyncio.timeout(_CONFIRM_SECONDS):
            while (await find_subscribers(stores, [str(id)]))[str(id)].status != "erased":
                await asyncio.sleep(0.1)


async def erase_record(stores: Stores, id: UUID) -> None:
    await forget_subscriber(stores, id)
    # Turns are kept under the first subscription's id, which the blank row will no longer name.
    if (row := (await find_subscribers(stores, [str(id)])).get(str(id))) and row.first_id:
        turns = f"ALTER TABLE turns DELETE WHERE subscriber_id = '{UUID(row.first_id)}'"
        await clickhouse.execute(stores, f"{turns} SETTINGS mutations_sync = 2", {})
    await publish(stores, [change_record(Erased(str(id), utc_now()))])
    await wait_until_written(stores, topics.SUBSCRIBER_CHANGES)
    row = (await find_subscribers(stores, [str(id)])).get(str(id))
    if row and row.status != "erased":
        # Deleting now would leave no tombstone to keep an import from bringing the subscriber back.
        raise RuntimeError("The writer has not stored the erasure.")
    # For a postback that was queued and sent in the meantime.
    await forget_ids(stores, [id])
    # A merge would drop the old versions too, but a large part may never be merged again.
    sql = f"""
        ALTER TABLE subscribers_current DELETE
        WHERE shard = cityHash64(toUUID('{id}')) % 256 AND subscriber_id = '{id}' AND status != 'erased'
        SETTINGS mutations_sync = 2
    """
    await clickhouse.execute(stores, sql, {})


async def note_erased(stores: Stores, id: UUID) -> None:
    async with stores.session() as session, session.begin():
        record_audit(Context(session, stores.settings), "finish_erasure", "subscriber", id)
