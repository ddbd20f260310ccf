"""How far a consumer group has come."""

import asyncio

from core.stores import Stores
from core.stores.publishing import Offsets
from core.stores.topics import partitions_of, writers_of


async def end_offsets(stores: Stores, topic: str) -> Offsets:
    """Of the partitions that hold records."""
    reader = await stores.offset_reader()
    partitions = partitions_of(topic)
    ends, starts = await asyncio.gather(reader.end_offsets(partitions), reader.beginning_offsets(partitions))
    return {partition: end for partition, end in ends.items() if end > starts[partition]}


async def committed_offsets(stores: Stores, group: str) -> Offsets:
    found = await (await stores.kafka_admin()).list_consumer_group_offsets(group)
    return {partition: committed.offset for partition, committed in found.items()}


def has_passed(committed: Offsets, marks: Offsets) -> bool:
    return all(committed.get(partition, 0) >= offset for partition, offset in marks.items())


async def wait_until_consumed(stores: Stores, group: str, topic: str) -> None:
    """Return once the group has finished with everything that is on the topic now."""
    marks = await end_offsets(stores, topic)
    delay = 0.02
    while marks and not has_passed(await committed_offsets(stores, group), marks):
        await asyncio.sleep(delay)
        delay = min(delay * 1.5, 0.25)


async def wait_until_written(stores: Stores, topic: str) -> None:
    await wait_until_consumed(stores, writers_of(topic), topic)
