"""Syncing a campaign's creatives. Credentials and items stay in activities."""

from datetime import timedelta

from temporalio import workflow
from temporalio.common import RetryPolicy
from temporalio.exceptions import ActivityError

with workflow.unsafe.imports_passed_through():
    from activities.providers import ProviderActivities
    from models.providers import SYNC_DUE_WORKFLOW, SYNC_WORKFLOW

_BRIEF = timedelta(seconds=30)
_HEARTBEAT = timedelta(seconds=20)
_UNTIL_DONE = RetryPolicy(maximum_interval=timedelta(seconds=30))


@workflow.defn(name=SYNC_DUE_WORKFLOW)
class SyncDueWorkflow:
    """What a campaign's Schedule starts. It asks for a sync as an operator would."""

    @workflow.run
    async def run(self, campaign_id: str) -> None:
        await workflow.execute_activity_method(
            ProviderActivities.request_provider_sync,
            campaign_id,
            start_to_close_timeout=_BRIEF,
            retry_policy=_UNTIL_DONE,
        )


@workflow.defn(name=SYNC_WORKFLOW)
class SyncWorkflow:
    @workflow.run
    async def run(self, sync_id: str, campaign_id: str, wait_seconds: int) -> None:
        if wait_seconds:
            await workflow.sleep(wait_seconds, summary="The minimum interval")
        try:
            # A provider's failure is a result. What is tried again is a failure of our own.
            await workflow.execute_activity_method(
                ProviderActivities.sync_provider,
                args=[sync_id, campaign_id],
                start_to_close_timeout=timedelta(minutes=20),
                heartbeat_timeout=_HEARTBEAT,
                retry_policy=RetryPolicy(timedelta(seconds=2), maximum_attempts=4),
            )
        except ActivityError:
            await workflow.execute_activity_method(
                ProviderActivities.give_up_sync,
                sync_id,
                start_to_close_timeout=_BRIEF,
                retry_policy=_UNTIL_DONE,
            )
            raise
