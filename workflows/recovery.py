"""Replay jobs and maintenance. A job's cursor is in PostgreSQL, so a new workflow can take it over."""

from datetime import timedelta
from typing import Any

from temporalio import workflow
from temporalio.common import RetryPolicy
from temporalio.exceptions import ActivityError, is_cancelled_exception

with workflow.unsafe.imports_passed_through():
    from activities.recovery import RecoveryActivities as Activities
    from models.recovery_workflows import MAINTENANCE_WORKFLOW, REPLAY_WORKFLOW

_OPTIONS: dict[str, Any] = {
    "start_to_close_timeout": timedelta(days=1),
    "heartbeat_timeout": timedelta(seconds=10),
    "retry_policy": RetryPolicy(timedelta(milliseconds=500), maximum_interval=timedelta(seconds=30)),
}


@workflow.defn(name=REPLAY_WORKFLOW)
class ReplayWorkflow:
    @workflow.run
    async def run(self, job_id: str) -> None:
        try:
            while (wait := await self._advance(job_id)) is not None:
                if wait:
                    await workflow.sleep(wait)
                if workflow.info().is_continue_as_new_suggested():
                    workflow.continue_as_new(job_id)
        except ActivityError as error:
            reason = "It was cancelled in Temporal." if is_cancelled_exception(error) else str(error.cause)
            await workflow.execute_activity_method(Activities.fail_replay, args=[job_id, reason], **_OPTIONS)

    async def _advance(self, job_id: str) -> float | None:
        return await workflow.execute_activity_method(Activities.advance_replay, job_id, **_OPTIONS)


@workflow.defn(name=MAINTENANCE_WORKFLOW)
class MaintenanceWorkflow:
    @workflow.run
    async def run(self, task: str) -> str:
        return await workflow.execute_activity_method(Activities.maintain, task, **_OPTIONS)


RECOVERY_WORKFLOWS = (ReplayWorkflow, MaintenanceWorkflow)
