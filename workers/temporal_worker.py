"""The Temporal worker: every workflow and activity. Outgoing postbacks have a task queue of their own."""

import asyncio
import logging

import structlog
from temporalio.client import Client
from temporalio.runtime import LogForwardingConfig, LoggingConfig, Runtime, TelemetryConfig
from temporalio.worker import Worker

from activities.autopilot import AutopilotActivities
from activities.launches import LaunchActivities
from activities.outgoing import OutgoingActivities
from activities.postbacks import PostbackActivities
from activities.providers import ProviderActivities
from activities.recovery import RecoveryActivities
from activities.schedules import ScheduleActivities
from activities.subscribers import SubscriberActivities
from activities.timing import TimingActivities
from core.autopilot.rules import recurring_checks
from core.best_time.running import recurring_hours
from core.click_domains.watching import keep_watching
from core.maintenance.tasks import wanted_maintenance
from core.outgoing.dispatching import keep_dispatching
from core.payouts.accrual import keep_accruing
from core.providers.syncs import recurring_syncs
from core.schedules.mirroring import keep_mirroring
from core.schedules.recurring import Wanted, keep_recurring
from core.sequences.running import recurring_steps
from core.service.role import Role
from core.stores import Stores
from models.outgoing import OUTGOING_TASK_QUEUE
from models.workflows import TASK_QUEUE
from workflows.autopilot import AUTOPILOT_WORKFLOWS
from workflows.launch import LaunchWorkflow
from workflows.outgoing import OutgoingWorkflow
from workflows.postbacks import ReprocessingWorkflow
from workflows.providers import SyncDueWorkflow, SyncWorkflow
from workflows.recovery import RECOVERY_WORKFLOWS
from workflows.schedule_slot import ScheduleSlotWorkflow
from workflows.subscribers import SUBSCRIBER_WORKFLOWS
from workflows.timing import TimingWorkflow

log = structlog.get_logger(__name__)

WORKFLOWS = [
    LaunchWorkflow,
    *AUTOPILOT_WORKFLOWS,
    *SUBSCRIBER_WORKFLOWS,
    ScheduleSlotWorkflow,
    ReprocessingWorkflow,
    TimingWorkflow,
    SyncDueWorkflow,
    SyncWorkflow,
    *RECOVERY_WORKFLOWS,
]
# Each says which workflows should be running at an interval.
RECURRING: list[Wanted] = [
    recurring_steps,
    recurring_hours,
    recurring_syncs,
    wanted_maintenance,
    recurring_checks,
]
# Most of them are only waiting: for senders, for a retry, or for a pause to end.
_CONCURRENT_ACTIVITIES = 1000
_CONCURRENT_POSTBACKS = 100


def create_role(stores: Stores) -> Role:
    # Left alone, the SDK's core writes its own lines among our JSON ones.
    logs = LoggingConfig("WARN", LogForwardingConfig(logging.getLogger("temporalio.core")))
    Runtime.set_default(Runtime(telemetry=TelemetryConfig(logging=logs)), error_if_already_set=False)

    async def run() -> None:
        worker = Worker(
            await _connect(stores),
            task_queue=TASK_QUEUE,
            workflows=WORKFLOWS,
            activities=[
                *LaunchActivities(stores).all(),
                *AutopilotActivities(stores).all(),
                *ProviderActivities(stores).all(),
                *SubscriberActivities(stores).all(),
                *ScheduleActivities(stores).all(),
                *RecoveryActivities(stores).all(),
                PostbackActivities(stores).reprocess_postbacks,
                TimingActivities(stores).run_timing_job,
            ],
            max_concurrent_activities=_CONCURRENT_ACTIVITIES,
        )
        forwarder = Worker(
            worker.client,
            task_queue=OUTGOING_TASK_QUEUE,
            workflows=[OutgoingWorkflow],
            activities=[OutgoingActivities(stores).send_next],
            max_concurrent_activities=_CONCURRENT_POSTBACKS,
        )
        loops = (
            keep_mirroring(stores),
            keep_dispatching(stores),
            keep_watching(stores),
            keep_accruing(stores),
        )
        await asyncio.gather(worker.run(), forwarder.run(), keep_recurring(stores, RECURRING), *loops)

    return Role(needs=("temporal", "postgres", "clickhouse", "kafka", "redis"), run=run)


async def _connect(stores: Stores) -> Client:
    while True:
        try:
            return await stores.temporal()
        except RuntimeError as error:
            log.warning("store_unavailable", error=repr(error))
            await asyncio.sleep(1)
