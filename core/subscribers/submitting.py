from collections.abc import Sequence

from core.stores import Stores, topics
from core.stores.offsets import wait_until_written
from core.stores.publishing import publish
from core.subscribers.changes import Change, change_record

_PAGE_ROWS = 4000


async def submit_changes(stores: Stores, changes: Sequence[Change]) -> None:
    """Returns once they are stored. They go a page at a time, so that new subscriptions are not held up."""
    for start in range(0, len(changes), _PAGE_ROWS):
        await publish(stores, map(change_record, changes[start : start + _PAGE_ROWS]))
        await wait_until_written(stores, topics.SUBSCRIBER_CHANGES)
