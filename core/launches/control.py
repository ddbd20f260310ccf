"""Pausing, resuming and cancelling launches, through their workflows."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Literal
from uuid import UUID

from temporalio.common import SearchAttributeKey, SearchAttributePair, TypedSearchAttributes
from temporalio.service import RPCError

from core.audit.recording import record_audit
from core.delivery.catalog import load_campaign
from core.errors import Conflict, Unavailable
from core.launches.live_state import LiveState
from core.launches.obstacles import hold_reason
from core.launches.resource import LAUNCHES, LaunchView
from core.resources.context import Context
from core.stores import Stores
from core.stores.optional_redis import unless_away
from core.system.settings import read_settings
from models.launch_status import ENDED_STATUSES
from models.workflows import LAUNCH_WORKFLOW, TASK_QUEUE, LaunchState, launch_workflow_id

Command = Literal["pause", "resume", "cancel"]

_TEMPORAL_TIMEOUT = timedelta(seconds=5)
_CONFIRM_SECONDS = 2


async def command_launch(stores: Stores, context: Context, id: UUID, command: Command) -> None:
    """Returns when the launch shows the command, or after a moment if its worker is slow."""
    session = context.session
    view = await LAUNCHES.get(session, id)
    if view.status in ENDED_STATUSES or (view.status == "cancelling" and command != "cancel"):
        raise Conflict(f"This launch is {view.status}.", code="launch_ended")
    reason = f"Paused by {context.actor.email}." if context.actor.email else "Paused from the command line."
    consequence = "The launch is unchanged."
    if command == "resume":
        entry = await load_campaign(session, str(view.campaign_id))
        if held := hold_reason(entry, await read_settings(session)):
            raise Conflict(f"{held} Change that first.", code="launch_held")
    else:
        # Stops the senders at once, even while Temporal or the worker is down.
        await unless_away(LiveState(stores.redis, view.number).halt(reason))
        consequence = "Sending has stopped, but repeat this once it is back."
    with needing_temporal(consequence):
        await start_workflow(stores, view, command, [reason] if command == "pause" else [])
    record_audit(context, command, "launch", id, label_of(view))
    deadline = time.monotonic() + _CONFIRM_SECONDS
    while not _shows((await LAUNCHES.get(session, id)).status, command) and time.monotonic() < deadline:
        await asyncio.sleep(0.05)


async def start_workflow(
    stores: Stores, view: LaunchView, signal: Command | None = None, arguments: list[str] | None = None
) -> None:
    """A signal reaches the running workflow, or a new one if somebody terminated that."""
    campaign = SearchAttributePair(SearchAttributeKey.for_keyword("CampaignId"), str(view.campaign_id))
    await (await stores.temporal()).start_workflow(
        LAUNCH_WORKFLOW,
        LaunchState(str(view.id), view.number),
        id=launch_workflow_id(view.id),
        task_queue=TASK_QUEUE,
        search_attributes=TypedSearchAttributes([campaign]),
        # Temporal Web reads this as Markdown.
        static_summary=f"`{label_of(view).replace('`', chr(39))[:80]}`",
        start_signal=signal,
        start_signal_args=arguments or [],
        rpc_timeout=_TEMPORAL_TIMEOUT,
    )


@contextmanager
def needing_temporal(consequence: str) -> Iterator[None]:
    try:
        yield
    # The client raises RuntimeError when its first connection fails.
    except (RPCError, RuntimeError) as error:
        raise Unavailable(f"Temporal is not answering. {consequence}", retry_after=5) from error


def label_of(view: LaunchView) -> str:
    return f"#{view.number} {view.campaign_name}"


def _shows(status: str, command: Command) -> bool:
    expected = {"pause": status == "paused", "resume": status != "paused", "cancel": status == "cancelling"}
    return status in ENDED_STATUSES or expected[command]
