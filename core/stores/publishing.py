"""Putting records on Kafka."""

import asyncio
from collections.abc import Iterable
from typing import NamedTuple

import msgspec
from aiokafka import TopicPartition

from core.stores import Stores

Offsets = dict[TopicPartition, int]

_ANSWER_SECONDS = 5


class Outgoing(NamedTuple):
    topic: str
    value: object
    key: str | None = None


async def publish(stores: Stores, records: Iterable[Outgoing]) -> Offsets:
    """Return once the broker has them all, with the offset that follows them in each partition."""
    producer = await stores.producer()
    receipts = [
        await producer.send(topic, msgspec.json.encode(value), key.encode() if key else None)
        for topic, value, key in records
    ]
    # Cancelling a receipt would not take its record back, only upset the producer.
    stored = await asyncio.shield(asyncio.gather(*receipts))
    return {record.topic_partition: record.offset + 1 for record in stored}


async def publish_for_caller(stores: Stores, *records: Outgoing) -> None:
    """For a request: while the broker is away the producer tries for ever, but a caller cannot wait."""
    async with asyncio.timeout(_ANSWER_SECONDS):
        await publish(stores, records)
