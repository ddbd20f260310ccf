"""What a campaign's Temporal Schedule starts: it launches or skips whatever is due."""

from datetime import timedelta

from temporalio import workflow
from temporalio.common import RetryPolicy

with workflow.unsafe.imports_passed_through():
    from activities.schedules import ScheduleActivities
    from models.workflows import SCHEDULE_WORKFLOW


@workflow.defn(name=SCHEDULE_WORKFLOW)
class ScheduleSlotWorkflow:
    @workflow.run
    async def run(self, campaign_id: str) -> None:
        await workflow.execute_activity_method(
            ScheduleActivities.settle_slots,
            campaign_id,
            start_to_close_timeout=timedelta(minutes=15),
            heartbeat_timeout=timedelta(seconds=10),
            retry_policy=RetryPolicy(maximum_interval=timedelta(seconds=10)),
        )
