"""Moving subscribers in, and erasing them."""

from datetime import timedelta
from typing import Any

from temporalio import workflow
from temporalio.common import RetryPolicy
from temporalio.exceptions import ActivityError, is_cancelled_exception

with workflow.unsafe.imports_passed_through():
    from activities.subscribers import SubscriberActivities as Activities
    from models import subscriber_workflows as names

_OPTIONS: dict[str, Any] = {
    "start_to_close_timeout": timedelta(days=7),
    "heartbeat_timeout": timedelta(seconds=10),
    "retry_policy": RetryPolicy(timedelta(milliseconds=500), maximum_interval=timedelta(seconds=30)),
}
# A push that was on its way can still be shown and clicked, for as long as the longest time to live.
_LATE_FACTS = (timedelta(hours=1), timedelta(days=29))


@workflow.defn(name=names.IMPORT_WORKFLOW)
class ImportWorkflow:
    @workflow.run
    async def run(self, import_id: str, cursor: int | None) -> None:
        failure = ""
        try:
            while cursor is not None:
                if workflow.info().is_continue_as_new_suggested():
                    workflow.continue_as_new(args=[import_id, cursor])
                cursor = await workflow.execute_activity_method(
                    Activities.import_rows, args=[import_id, cursor], summary=f"from row {cursor}", **_OPTIONS
                )
        except ActivityError as error:
            failure = "It was cancelled in Temporal." if is_cancelled_exception(error) else str(error.cause)
        await workflow.execute_activity_method(
            Activities.finish_import, args=[import_id, failure], **_OPTIONS
        )


@workflow.defn(name=names.RELEASE_WORKFLOW)
class ReleaseWorkflow:
    @workflow.run
    async def run(self, import_id: str) -> None:
        await workflow.execute_activity_method(Activities.release_subscribers, import_id, **_OPTIONS)


@workflow.defn(name=names.EXPIRY_WORKFLOW)
class ExpiryWorkflow:
    """Apart from the import's own workflow, so that the rows are deleted whatever becomes of that."""

    @workflow.run
    async def run(self, import_id: str, seconds: float | None) -> None:
        while seconds is not None:
            await workflow.sleep(seconds)
            seconds = await workflow.execute_activity_method(
                Activities.expire_import_rows, import_id, **_OPTIONS
            )


@workflow.defn(name=names.ERASURE_WORKFLOW)
class ErasureWorkflow:
    @workflow.run
    async def run(self, subscriber_id: str) -> None:
        for step in (Activities.erase_record, Activities.anonymise_facts, Activities.note_erased):
            await workflow.execute_activity_method(step, subscriber_id, **_OPTIONS)
        for delay in _LATE_FACTS:
            await workflow.sleep(delay)
            await workflow.execute_activity_method(Activities.anonymise_facts, subscriber_id, **_OPTIONS)


SUBSCRIBER_WORKFLOWS = (ImportWorkflow, ReleaseWorkflow, ExpiryWorkflow, ErasureWorkflow)
