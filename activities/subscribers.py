from collections.abc import Callable
from typing import Any
from uuid import UUID

from temporalio import activity

from activities.heartbeats import heartbeating
from activities.persistence import giving_up
from core.stores import Stores
from core.subscriber_imports import retention, running
from core.subscribers import anonymising, erasure


class SubscriberActivities:
    def __init__(self, stores: Stores) -> None:
        self._stores = stores

    def all(self) -> list[Callable[..., Any]]:
        return [
            *(self.import_rows, self.finish_import, self.release_subscribers, self.expire_import_rows),
            *(self.erase_record, self.anonymise_facts, self.note_erased),
        ]

    @activity.defn
    async def import_rows(self, import_id: str, cursor: int) -> int | None:
        async with giving_up(), heartbeating():
            return await running.import_rows(self._stores, UUID(import_id), cursor)

    @activity.defn
    async def finish_import(self, import_id: str, failure: str) -> None:
        async with heartbeating():
            await running.finish_import(self._stores, UUID(import_id), failure)

    @activity.defn
    async def release_subscribers(self, import_id: str) -> None:
        async with heartbeating():
            await running.release_subscribers(self._stores, UUID(import_id))

    @activity.defn
    async def expire_import_rows(self, import_id: str) -> float | None:
        async with heartbeating():
            return await retention.expire_rows(self._stores, UUID(import_id))

    @activity.defn
    async def erase_record(self, subscriber_id: str) -> None:
        async with heartbeating():
            await erasure.erase_record(self._stores, UUID(subscriber_id))

    @activity.defn
    async def anonymise_facts(self, subscriber_id: str) -> None:
        async with heartbeating():
            await anonymising.anonymise_facts(self._stores, UUID(subscriber_id))

    @activity.defn
    async def note_erased(self, subscriber_id: str) -> None:
        async with heartbeating():
            await erasure.note_erased(self._stores, UUID(subscriber_id))
