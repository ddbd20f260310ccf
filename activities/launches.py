from collections.abc import Callable
from typing import Any
from uuid import UUID

from temporalio import activity

from activities.heartbeats import heartbeating
from activities.persistence import giving_up
from core.delivery.catalog import Catalog
from core.launches import obstacles
from core.launches.fan_out import FanOut
from core.launches.live_state import LiveState
from core.launches.reconciling import Reconciler
from core.launches.resource import finish_launch, record_status
from core.launches.snapshot import take_snapshot
from core.stores import Stores
from models.workflows import Audience, FanOutResult, Obstacle, Reckoning, Snapshot, Status, Stream


class LaunchActivities:
    def __init__(self, stores: Stores) -> None:
        self._stores = stores
        self._catalog = Catalog(stores)

    def all(self) -> list[Callable[..., Any]]:
        return [
            *(self.snapshot_audience, self.fan_out, self.reconcile, self.watch),
            *(self.set_halt, self.show_status, self.finish),
        ]

    @activity.defn
    async def snapshot_audience(self, launch_id: str) -> Audience | None:
        async with giving_up(), heartbeating():
            return await take_snapshot(self._stores, UUID(launch_id))

    @activity.defn
    async def fan_out(self, snapshot: Snapshot, stream: Stream) -> FanOutResult:
        async with heartbeating():
            return await FanOut(self._stores, self._catalog, snapshot, stream).run()

    @activity.defn
    async def reconcile(self, snapshot: Snapshot, cancelled: bool) -> Reckoning:
        async with heartbeating():
            return await Reconciler(self._stores, self._catalog, snapshot).run(cancelled)

    @activity.defn
    async def watch(self, snapshot: Snapshot, held: str, seconds: float) -> Obstacle | None:
        async with heartbeating():
            return await obstacles.watch(self._stores, self._catalog, snapshot, held, seconds)

    @activity.defn
    async def set_halt(self, number: int, reason: str) -> None:
        state = LiveState(self._stores.redis, number)
        await (state.halt(reason) if reason else state.release())

    @activity.defn
    async def show_status(self, launch_id: str, status: Status) -> None:
        await record_status(self._stores, UUID(launch_id), status)

    @activity.defn
    async def finish(self, launch_id: str, number: int, status: Status) -> None:
        async with heartbeating():
            await finish_launch(self._stores, UUID(launch_id), number, status)
