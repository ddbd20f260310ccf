"""One rule's retries for one subscriber or conversion."""

from temporalio import workflow

with workflow.unsafe.imports_passed_through():
    from activities.outgoing import OutgoingActivities
    from models.outgoing import OUTGOING_WORKFLOW
    from workflows.draining import Draining


# The sandbox would import this module afresh for each postback.
@workflow.defn(name=OUTGOING_WORKFLOW, sandboxed=False)
class OutgoingWorkflow(Draining):
    @workflow.run
    async def run(self, thread_id: str) -> None:
        await self.drain(OutgoingActivities.send_next, thread_id)
