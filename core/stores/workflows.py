"""Starting a workflow from a request."""

from datetime import timedelta

from temporalio.common import WorkflowIDConflictPolicy
from temporalio.service import RPCError

from core.errors import Unavailable
from core.stores import Stores
from models.workflows import TASK_QUEUE

_TIMEOUT = timedelta(seconds=5)


async def ensure_workflow(
    stores: Stores, name: str, subject: object, *arguments: object, afresh: bool = False
) -> None:
    """Its id is `<name>-<subject>`. One that is running is left alone, or with `afresh` replaced.

    Call this before committing, so that nothing is stored as begun without its workflow.
    """
    policy = WorkflowIDConflictPolicy
    try:
        await (await stores.temporal()).start_workflow(
            name,
            args=[str(subject), *arguments],
            id=f"{name}-{subject}",
            task_queue=TASK_QUEUE,
            id_conflict_policy=policy.TERMINATE_EXISTING if afresh else policy.USE_EXISTING,
            rpc_timeout=_TIMEOUT,
        )
    # The client raises RuntimeError when its first connection fails.
    except (RPCError, RuntimeError) as error:
        raise Unavailable("Temporal is not answering. Try again shortly.", retry_after=5) from error


async def wake_workflow(stores: Stores, name: str, subject: object, task_queue: str = TASK_QUEUE) -> None:
    """Signals `wake` to `<name>-<subject>`, and starts it if it is not running."""
    await (await stores.temporal()).start_workflow(
        name,
        str(subject),
        id=f"{name}-{subject}",
        task_queue=task_queue,
        start_signal="wake",
        rpc_timeout=timedelta(seconds=10),
    )
