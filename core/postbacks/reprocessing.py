"""Sending stored postbacks through the writer again, a page at a time so that new ones are not held up."""

from uuid import uuid4

from core.postbacks.records import Reread, microseconds_of, postback_record
from core.postbacks.selection import PostbackSelection
from core.resources.context import Context
from core.stores import Stores, topics
from core.stores.clickhouse import select
from core.stores.offsets import wait_until_written
from core.stores.publishing import publish
from core.stores.workflows import ensure_workflow
from models.postbacks import REPROCESSING_WORKFLOW

RATES_LOCK = "exchange rates"

PAGE_ROWS = 4000


async def start_reprocessing(stores: Stores, selection: PostbackSelection, *, remap: bool) -> None:
    """For what has to follow a change of rates. Unlike a replay job, it cannot be cancelled halfway."""
    job = uuid4()
    await ensure_workflow(
        stores, REPROCESSING_WORKFLOW, job, selection.model_dump_json(exclude_unset=True), remap, ""
    )


async def count_postbacks(stores: Stores, selection: PostbackSelection) -> int:
    condition, parameters = selection.condition()
    [(count,)] = await select(
        stores, tuple[int], f"SELECT count() FROM postbacks FINAL WHERE {condition}", parameters
    )
    return count


async def reprocess_page(stores: Stores, selection: PostbackSelection, remap: bool, after: str) -> str | None:
    """Returns the last id, or None when no more follow."""
    if not after:
        # The change of rates that started this may not be committed, and a batch may have read the old ones.
        async with stores.session() as session, session.begin():
            await Context(session, stores.settings).take_turn(RATES_LOCK)
        await wait_until_written(stores, topics.POSTBACKS)
    condition, parameters = selection.condition()
    if after:
        condition += " AND at >= fromUnixTimestamp64Micro({moment:Int64})"
        condition += " AND (at, postback_id) > (fromUnixTimestamp64Micro({moment:Int64}), {after:UUID})"
        parameters |= {"moment": microseconds_of(after), "after": after}
    sql = f"SELECT config_id, postback_id FROM postbacks FINAL WHERE {condition} ORDER BY at, postback_id"
    rows = await select(stores, tuple[str, str], f"{sql} LIMIT {PAGE_ROWS}", parameters)
    await publish(stores, (postback_record(Reread(config_id, id, remap)) for config_id, id in rows))
    await wait_until_written(stores, topics.POSTBACKS)
    return rows[-1][1] if len(rows) == PAGE_ROWS else None
