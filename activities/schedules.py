from collections.abc import Callable
from typing import Any
from uuid import UUID

from temporalio import activity

from activities.heartbeats import heartbeating
from core.schedules.firing import settle_due_slots
from core.stores import Stores


class ScheduleActivities:
    def __init__(self, stores: Stores) -> None:
        self._stores = stores

    def all(self) -> list[Callable[..., Any]]:
        return [self.settle_slots]

    @activity.defn
    async def settle_slots(self, campaign_id: str) -> None:
        async with heartbeating():
            await settle_due_slots(self._stores, UUID(campaign_id))
