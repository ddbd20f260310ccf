"""The steps of the import and release workflows. Each can be repeated, whole or in part."""

import asyncio
import time
from collections import Counter, deque
from collections.abc import Collection, Iterable
from uuid import UUID

from ch_schema.rows import Subscriber
from core.resources.context import Context
from core.stores import Stores, clickhouse, topics
from core.stores.offsets import committed_offsets, has_passed, wait_until_written
from core.stores.publishing import Offsets, publish
from core.subscriber_imports.chunks import Chunks
from core.subscriber_imports.preview import row_reader
from core.subscriber_imports.resource import IMPORTS, RUNNING, from_import, held_by
from core.subscriber_imports.retention import drop_waiting_rows
from core.subscriber_imports.rows import Rejection, RowReader
from core.subscribers.changes import Change, Imported, Released, change_record
from core.subscribers.store import count_subscribers, scan_subscribers
from core.tabular.table import Row
from core.webpush.encryption import agree_secret
from models.base import utc_now

# The workflow gets its cursor back this often.
_TURN_SECONDS = 30
_BATCHES_AHEAD = 3
_POLL_SECONDS = 0.05
_ERASED = "SELECT subscriber_id FROM subscribers_current WHERE status = 'erased'"


class _Feed:
    """Stays just ahead of the writer, since launches and new subscribers wait for whatever is queued."""

    def __init__(self, stores: Stores) -> None:
        self._stores = stores
        self._unwritten: deque[Offsets] = deque()

    async def send(self, changes: Iterable[Change]) -> None:
        if len(self._unwritten) == _BATCHES_AHEAD:
            oldest, writers = self._unwritten.popleft(), topics.writers_of(topics.SUBSCRIBER_CHANGES)
            while not has_passed(await committed_offsets(self._stores, writers), oldest):
                await asyncio.sleep(_POLL_SECONDS)
        self._unwritten.append(await publish(self._stores, map(change_record, changes)))


async def import_rows(stores: Stores, id: UUID, cursor: int) -> int | None:
    """One turn. Returns the next cursor, or None when there is no more to do."""
    deadline = time.monotonic() + _TURN_SECONDS
    async with stores.session() as session:
        # The lock waits for the request that started the workflow.
        context = Context(session, stores.settings)
        [record] = await IMPORTS.lock(context, [id])
        if record.status != "importing":
            return None
        reader = await row_reader(context, record)
    # An attempt that was cut off may have left batches queued.
    await wait_until_written(stores, topics.SUBSCRIBER_CHANGES)
    erased = {one for (one,) in await clickhouse.select(stores, tuple[str], _ERASED, {})}
    feed = _Feed(stores)
    while time.monotonic() < deadline:
        async with stores.session() as session:
            found = await Chunks(Context(session, stores.settings), id, "waiting").first_from(cursor, Row)
        if found is None:
            return None
        number, rows = found
        changes, rejections = await asyncio.to_thread(_prepare, reader, rows, erased)
        await feed.send(changes)
        if not await _settle(stores, id, number, len(rows), rejections):
            return None
        cursor = number + len(rows)
    return cursor


def _prepare(
    reader: RowReader, rows: list[Row], erased: Collection[str]
) -> tuple[list[Imported], list[Rejection]]:
    """The writer would ignore the erased too, but by then their credentials would be on the broker again."""
    verdicts = reader.judge(rows)
    accepted = [one for one in verdicts if isinstance(one, Subscriber) and one.subscriber_id not in erased]
    for one in accepted:
        # Here rather than in the writer, which every other change waits for.
        one.sender_key, one.secret = agree_secret(one.p256dh, one.auth)
    return list(map(Imported, accepted)), [one for one in verdicts if isinstance(one, Rejection)]


async def _settle(stores: Stores, id: UUID, number: int, size: int, rejections: list[Rejection]) -> bool:
    """Deletes a chunk and counts it in one transaction, so a retry counts nothing twice. False to stop."""
    async with stores.session() as session, session.begin():
        context = Context(session, stores.settings)
        [record] = await IMPORTS.lock(context, [id])
        if await Chunks(context, id, "waiting").remove(number):
            record.processed_rows += size
            if rejections:
                await Chunks(context, id, "rejected").put(number, rejections)
                record.rejected_rows += len(rejections)
                record.rejections = dict(Counter(record.rejections) + Counter(one.code for one in rejections))
        return record.status == "importing"


async def finish_import(stores: Stores, id: UUID, failure: str) -> None:
    """By the time that an import shows as ended, all that it added can be read."""
    await wait_until_written(stores, topics.SUBSCRIBER_CHANGES)
    added = await count_subscribers(stores, from_import(id))
    async with stores.session() as session, session.begin():
        context = Context(session, stores.settings)
        [record] = await IMPORTS.lock(context, [id])
        if record.status not in RUNNING:
            return
        is_whole = record.processed_rows == record.total_rows
        values: dict[str, object] = {"status": "failed", "status_reason": failure}
        if is_whole or record.status == "cancelling":
            await drop_waiting_rows(context, record)
            values = {
                "status": "completed" if is_whole else "cancelled",
                "added_rows": added,
                # A worker may have died between queueing a chunk and counting it.
                "processed_rows": max(record.processed_rows, added + record.rejected_rows),
            }
        await IMPORTS.change(context, record, values | {"finished_at": utc_now()}, "finish")


async def release_subscribers(stores: Stores, id: UUID) -> None:
    """Needs no cursor: whoever has been released no longer matches."""
    async with stores.session() as session:
        [record] = await IMPORTS.lock(Context(session, stores.settings), [id])
        if record.confirmed_at is None:
            return
    feed = _Feed(stores)
    async for page in scan_subscribers(stores, tuple[str], "subscriber_id", held_by(id)):
        await feed.send(Released(one) for (one,) in page)
    await wait_until_written(stores, topics.SUBSCRIBER_CHANGES)
