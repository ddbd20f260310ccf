"""The Temporal worker: every workflow and activity, on one task queue."""

import asyncio

import structlog
from temporalio.client import Client
from temporalio.worker import Worker

from activities.launches import LaunchActivities
from core.service.role import Role
from core.stores import Stores
from models.workflows import TASK_QUEUE
from workflows.launch import LaunchWorkflow

log = structlog.get_logger(__name__)

WORKFLOWS = [LaunchWorkflow]
# Most of them are only waiting: for senders, for a retry, or for a pause to end.
_CONCURRENT_ACTIVITIES = 1000


def create_role(stores: Stores) -> Role:
    async def run() -> None:
        worker = Worker(
            await _connect(stores),
            task_queue=TASK_QUEUE,
            workflows=WORKFLOWS,
            activities=[*LaunchActivities(stores).all()],
            max_concurrent_activities=_CONCURRENT_ACTIVITIES,
        )
        await worker.run()

    return Role(needs=("temporal", "postgres", "clickhouse", "kafka", "redis"), run=run)


async def _connect(stores: Stores) -> Client:
    while True:
        try:
            return await stores.temporal()
        except RuntimeError as error:
            log.warning("store_unavailable", error=repr(error))
            await asyncio.sleep(1)
