"""Temporal Schedules that start a workflow at an interval, kept equal to what PostgreSQL asks for."""

import asyncio
import time
import zlib
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta

import structlog
from sqlmodel.ext.asyncio.session import AsyncSession
from temporalio import client as temporal

from core.resources.context import Context
from core.schedules.mirroring import RPC_TIMEOUT, describe_schedule
from core.stores import Stores
from models.workflows import TASK_QUEUE

log = structlog.get_logger(__name__)

_ID_PREFIX = "every-"
_POLL_SECONDS = 3
_ROUTINE_CHECK_SECONDS = 300


@dataclass(frozen=True)
class Recurring:
    """The workflow gets `subject` as its one argument, or nothing if that is empty. Runs never overlap."""

    workflow: str
    every: timedelta
    subject: str = ""

    @property
    def workflow_id(self) -> str:
        return f"{self.workflow}-{self.subject}" if self.subject else self.workflow

    @property
    def schedule_id(self) -> str:
        return _ID_PREFIX + self.workflow_id


Wanted = Callable[[AsyncSession], Awaitable[Iterable[Recurring]]]


async def keep_recurring(stores: Stores, sources: Sequence[Wanted]) -> None:
    """Temporal is asked only when the sources' answers change, and now and then in case it has drifted."""
    applied: dict[str, Recurring | None] = {}
    check_at = time.monotonic()
    while True:
        try:
            if time.monotonic() >= check_at:
                listing = await (await stores.temporal()).list_schedules(rpc_timeout=RPC_TIMEOUT)
                applied = {listed.id: None async for listed in listing if listed.id.startswith(_ID_PREFIX)}
                check_at = time.monotonic() + _ROUTINE_CHECK_SECONDS
            await _apply_changes(stores, sources, applied)
        # Whatever goes wrong here must not take the running launches' worker down with it.
        except Exception as error:
            log.warning("recurring_not_mirrored", error=repr(error))
        await asyncio.sleep(_POLL_SECONDS)


async def _apply_changes(
    stores: Stores, sources: Sequence[Wanted], applied: dict[str, Recurring | None]
) -> None:
    async with stores.session() as session, session.begin():
        await Context(session, stores.settings).take_turn("mirroring recurring workflows")
        wanted = {each.schedule_id: each for source in sources for each in await source(session)}
        client = await stores.temporal()
        for id in applied.keys() - wanted.keys():
            handle = client.get_schedule_handle(id)
            if await describe_schedule(handle):
                await handle.delete(rpc_timeout=RPC_TIMEOUT)
            del applied[id]
        for id, recurring in wanted.items():
            if applied.get(id) != recurring:
                await _put(client, recurring)
                applied[id] = recurring


async def _put(client: temporal.Client, recurring: Recurring) -> None:
    """A pause that somebody made in Temporal stays."""
    handle = client.get_schedule_handle(recurring.schedule_id)
    # Schedules with the same interval would otherwise all start in the same second.
    offset = timedelta(seconds=zlib.crc32(handle.id.encode()) % int(recurring.every.total_seconds()))
    present = await describe_schedule(handle)
    schedule = temporal.Schedule(
        temporal.ScheduleActionStartWorkflow(
            recurring.workflow,
            args=[recurring.subject] if recurring.subject else [],
            id=recurring.workflow_id,
            task_queue=TASK_QUEUE,
        ),
        temporal.ScheduleSpec(intervals=[temporal.ScheduleIntervalSpec(recurring.every, offset)]),
        # After an outage only the latest missed run is made up.
        temporal.SchedulePolicy(temporal.ScheduleOverlapPolicy.SKIP, catchup_window=recurring.every),
        present.schedule.state if present else temporal.ScheduleState(note="Edit it in Push Booster."),
    )
    if present is None:
        await client.create_schedule(handle.id, schedule, rpc_timeout=RPC_TIMEOUT)
    elif [interval.every for interval in present.schedule.spec.intervals] != [recurring.every]:
        await handle.update(lambda _: temporal.ScheduleUpdate(schedule), rpc_timeout=RPC_TIMEOUT)
