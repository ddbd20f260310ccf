"""Reprocessing postbacks after a mapping or a rate was corrected."""

from datetime import timedelta

from temporalio import workflow
from temporalio.common import RetryPolicy

with workflow.unsafe.imports_passed_through():
    from activities.postbacks import PostbackActivities
    from models.postbacks import REPROCESSING_WORKFLOW


@workflow.defn(name=REPROCESSING_WORKFLOW)
class ReprocessingWorkflow:
    @workflow.run
    async def run(self, job_id: str, selection: str, remap: bool, after: str | None) -> None:
        while after is not None:
            if workflow.info().is_continue_as_new_suggested():
                workflow.continue_as_new(args=[job_id, selection, remap, after])
            after = await workflow.execute_activity_method(
                PostbackActivities.reprocess_postbacks,
                args=[selection, remap, after],
                start_to_close_timeout=timedelta(days=1),
                heartbeat_timeout=timedelta(seconds=10),
                retry_policy=RetryPolicy(timedelta(milliseconds=500), maximum_interval=timedelta(seconds=30)),
            )
