from collections.abc import Callable
from typing import Any
from uuid import UUID

from temporalio import activity

from activities.heartbeats import heartbeating
from core.providers.syncing import fail_sync, run_sync
from core.providers.syncs import request_due_sync
from core.stores import Stores


class ProviderActivities:
    def __init__(self, stores: Stores) -> None:
        self._stores = stores

    def all(self) -> list[Callable[..., Any]]:
        return [self.request_provider_sync, self.sync_provider, self.give_up_sync]

    @activity.defn
    async def request_provider_sync(self, campaign_id: str) -> None:
        await request_due_sync(self._stores, UUID(campaign_id))

    @activity.defn
    async def sync_provider(self, sync_id: str, campaign_id: str) -> None:
        async with heartbeating():
            await run_sync(self._stores, UUID(sync_id), UUID(campaign_id))

    @activity.defn
    async def give_up_sync(self, sync_id: str) -> None:
        await fail_sync(
            self._stores, UUID(sync_id), "The sync broke off on our side. The worker's log says why."
        )
