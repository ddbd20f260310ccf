"""How far each consumer group is behind its topic."""

import asyncio
import time

from pydantic import Field

from core.resources.fields import View
from core.stores import Stores, topics
from core.stores.offsets import committed_offsets
from core.stores.publishing import Offsets

# The broker can say whether a record is older than some moment without sending it, but not how old it is.
_AGE_STEPS = (5, 15, 30, 60, 120, 300, 600, 1800, 3600, 3 * 3600, 12 * 3600, 24 * 3600)


class GroupLag(View):
    group: str
    topic: str
    records: int = Field(description="Not yet finished with. A record of tasks or results holds up to 100.")
    waiting_seconds: int = Field(description="The oldest of them has waited at least this long.")
    by_design: bool = Field(description="True for a retry topic, where records are meant to wait.")


async def read_lag(stores: Stores) -> list[GroupLag]:
    return list(await asyncio.gather(*(_lag_of(stores, *reader) for reader in topics.readers())))


async def _lag_of(stores: Stores, group: str, topic: str) -> GroupLag:
    reader, partitions = await stores.offset_reader(), topics.partitions_of(topic)
    committed = await committed_offsets(stores, group)
    starts, ends = await asyncio.gather(reader.beginning_offsets(partitions), reader.end_offsets(partitions))
    places = {partition: max(committed.get(partition, 0), starts[partition]) for partition in partitions}
    behind = {partition: place for partition, place in places.items() if place < ends[partition]}
    return GroupLag(
        group=group,
        topic=topic,
        records=sum(ends[partition] - place for partition, place in behind.items()),
        waiting_seconds=await _longest_wait(stores, behind),
        by_design=topic in topics.RETRIES,
    )


async def _longest_wait(stores: Stores, behind: Offsets) -> int:
    reader, waited = await stores.offset_reader(), 0
    for age in _AGE_STEPS:
        if behind:
            younger = await reader.offsets_for_times(dict.fromkeys(behind, (time.time() - age) * 1000))
            behind = {
                partition: place
                for partition, place in behind.items()
                if younger[partition] is None or younger[partition].offset > place
            }
        if not behind:
            break
        waited = age
    return waited
