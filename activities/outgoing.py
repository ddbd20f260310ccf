from uuid import UUID

from temporalio import activity

from activities.heartbeats import heartbeating
from core.outgoing import sending
from core.stores import Stores


class OutgoingActivities:
    def __init__(self, stores: Stores) -> None:
        self._stores = stores

    @activity.defn
    async def send_next(self, thread_id: str) -> float | None:
        async with heartbeating():
            return await sending.send_next(self._stores, UUID(thread_id))
