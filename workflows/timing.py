"""What the intervals of sequences and best-time sending start. The next run makes up for one that fails."""

from datetime import timedelta

from temporalio import workflow
from temporalio.common import RetryPolicy

with workflow.unsafe.imports_passed_through():
    from activities.timing import TimingActivities
    from models.timing import TIMING_WORKFLOW, TimingJob


@workflow.defn(name=TIMING_WORKFLOW)
class TimingWorkflow:
    @workflow.run
    async def run(self, job: TimingJob) -> None:
        await workflow.execute_activity_method(
            TimingActivities.run_timing_job,
            job,
            start_to_close_timeout=timedelta(hours=6),
            heartbeat_timeout=timedelta(seconds=10),
            retry_policy=RetryPolicy(maximum_attempts=3),
        )
