"""One rule's retries for one subscriber or conversion. Its history holds only an id and some waits."""

from contextlib import suppress
from datetime import timedelta

from temporalio import workflow
from temporalio.common import RetryPolicy

with workflow.unsafe.imports_passed_through():
    from activities.outgoing import OutgoingActivities
    from models.outgoing import OUTGOING_WORKFLOW


# The sandbox would import this module afresh for each postback.
@workflow.defn(name=OUTGOING_WORKFLOW, sandboxed=False)
class OutgoingWorkflow:
    def __init__(self) -> None:
        self._woken = False

    @workflow.signal
    def wake(self) -> None:
        """There is a new postback, or one to send again."""
        self._woken = True

    @workflow.run
    async def run(self, thread_id: str) -> None:
        while not workflow.info().is_continue_as_new_suggested():
            self._woken = False
            seconds = await workflow.execute_activity_method(
                OutgoingActivities.send_next,
                thread_id,
                start_to_close_timeout=timedelta(days=1),
                heartbeat_timeout=timedelta(seconds=10),
                retry_policy=RetryPolicy(maximum_interval=timedelta(seconds=30)),
            )
            if seconds is None and not self._woken:
                return
            if seconds:
                with suppress(TimeoutError):
                    await workflow.wait_condition(lambda: self._woken, timeout=seconds)
        workflow.continue_as_new(thread_id)
