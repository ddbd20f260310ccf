"""The latest dead letters, without their contents: an unreadable record may hold push credentials."""

import asyncio
from collections import Counter
from datetime import UTC, datetime
from uuid import UUID

import msgspec
from aiokafka import ConsumerRecord
from pydantic import Field
from sqlmodel.ext.asyncio.session import AsyncSession

from core.resources.fields import View
from core.resources.names import look_up
from core.stores import Stores, kafka, topics
from models.launches import Launch

_READ_RECORDS = 1000
_SHOWN_GROUPS = 20
_PATIENCE_SECONDS = 8


class _Push(msgspec.Struct):
    reason: str
    status: int


class _Letter(msgspec.Struct):
    reason: str
    launch: int = 0
    pushes: list[_Push] = []
    topic: str = ""


class DeadLetterGroup(View):
    latest_at: datetime
    reason: str = Field(description="`malformed` for records that could not be stored, or why pushes failed.")
    count: int = Field(description="Of pushes, or of malformed records.")
    http_status: int | None
    topic: str | None
    launch_id: UUID | None
    launch_number: int | None


class DeadLetters(View):
    records: int = Field(description="On the topic, which keeps them for 14 days.")
    groups: list[DeadLetterGroup] = Field(description=f"Of the latest {_READ_RECORDS} records, newest first.")


async def read_dead_letters(stores: Stores, session: AsyncSession) -> DeadLetters:
    async with asyncio.timeout(_PATIENCE_SECONDS):
        total, records = await _latest(stores)
    counts: Counter[tuple[int, str, str, int]] = Counter()
    latest = {}
    for record in records:
        letter = msgspec.json.decode(record.value, type=_Letter)
        for push in letter.pushes or [_Push(letter.reason, 0)]:
            key = (letter.launch, letter.topic, push.reason, push.status)
            counts[key] += 1
            latest[key] = record.timestamp
    shown = sorted(latest, key=latest.__getitem__, reverse=True)[:_SHOWN_GROUPS]
    ids = await look_up(session, Launch, "number", "id", (key[0] for key in shown))
    groups = [
        DeadLetterGroup(
            latest_at=datetime.fromtimestamp(latest[launch, topic, reason, status] / 1000, UTC),
            reason=reason,
            count=counts[launch, topic, reason, status],
            http_status=status or None,
            topic=topic or None,
            launch_id=ids.get(launch),
            launch_number=launch or None,
        )
        for launch, topic, reason, status in shown
    ]
    return DeadLetters(records=total, groups=groups)


async def _latest(stores: Stores) -> tuple[int, list[ConsumerRecord]]:
    [partition], offsets = topics.partitions_of(topics.DEAD_LETTERS), await stores.offset_reader()
    start = (await offsets.beginning_offsets([partition]))[partition]
    end = (await offsets.end_offsets([partition]))[partition]
    records: list[ConsumerRecord] = []
    if end > start:
        async with kafka.new_consumer(stores.settings, None) as consumer:
            consumer.assign([partition])
            consumer.seek(partition, max(start, end - _READ_RECORDS))
            while await consumer.position(partition) < end:
                records += (await consumer.getmany(timeout_ms=500)).get(partition, [])
    return end - start, records
