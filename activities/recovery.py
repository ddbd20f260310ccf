from collections.abc import Callable
from typing import Any
from uuid import UUID

from temporalio import activity

from activities.heartbeats import heartbeating
from activities.persistence import giving_up
from core.maintenance.tasks import run_task
from core.replays import jobs
from core.stores import Stores


class RecoveryActivities:
    def __init__(self, stores: Stores) -> None:
        self._stores = stores

    def all(self) -> list[Callable[..., Any]]:
        return [self.advance_replay, self.fail_replay, self.maintain]

    @activity.defn
    async def advance_replay(self, job_id: str) -> float | None:
        async with giving_up(), heartbeating():
            return await jobs.advance_job(self._stores, UUID(job_id))

    @activity.defn
    async def fail_replay(self, job_id: str, reason: str) -> None:
        await jobs.fail_job(self._stores, UUID(job_id), reason)

    @activity.defn
    async def maintain(self, task: str) -> str:
        async with giving_up(), heartbeating():
            return await run_task(self._stores, task)
