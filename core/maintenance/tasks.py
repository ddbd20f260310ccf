"""The maintenance tasks. Each has a Temporal Schedule, and keeps the result of its latest run."""

from collections.abc import Awaitable, Callable
from datetime import timedelta
from typing import Literal, NamedTuple

from sqlmodel.ext.asyncio.session import AsyncSession

from core.audit.recording import record_audit
from core.errors import Conflict
from core.launches.control import needing_temporal
from core.maintenance.compaction import compact
from core.maintenance.retention import expire_events, horizon_for
from core.maintenance.retirement import retire_silent
from core.maintenance.snapshots import drop_leftover_snapshots
from core.resources.context import Context
from core.schedules.mirroring import RPC_TIMEOUT, describe_schedule
from core.schedules.recurring import Recurring
from core.stores import Stores
from core.system.settings import SystemSettings, read_settings
from models.base import utc_now
from models.maintenance import MaintenanceRun
from models.recovery_workflows import MAINTENANCE_WORKFLOW

TaskName = Literal["snapshots", "retention", "compaction", "retirement"]

_NOTHING = "Nothing to do."


async def _snapshots(stores: Stores, _: SystemSettings) -> str:
    dropped = await drop_leftover_snapshots(stores)
    return f"Leftover snapshots dropped: {dropped:,}." if dropped else ""


async def _retention(stores: Stores, settings: SystemSettings) -> str:
    horizon = horizon_for(utc_now().date(), settings.raw_event_days)
    removed = await expire_events(stores, horizon)
    return f"Raw events from before {horizon} removed: {removed:,}." if removed else ""


async def _compaction(stores: Stores, _: SystemSettings) -> str:
    merged = await compact(stores)
    return f"Partitions merged: {merged:,}." if merged else ""


async def _retirement(stores: Stores, settings: SystemSettings) -> str:
    # Events that have expired would pass for silence.
    days = min(settings.retire_after_days, settings.raw_event_days or settings.retire_after_days)
    retired = await retire_silent(stores, utc_now(), days)
    return f"Subscribers retired after {days} silent days: {retired:,}." if retired else ""


class Task(NamedTuple):
    run: Callable[[Stores, SystemSettings], Awaitable[str]]
    every: timedelta
    # The setting that switches it off with 0. What such a task changes is audited.
    switch: str = ""

    def is_on(self, settings: SystemSettings) -> bool:
        return not self.switch or bool(getattr(settings, self.switch))


TASKS: dict[str, Task] = {
    "snapshots": Task(_snapshots, timedelta(hours=6)),
    "retention": Task(_retention, timedelta(days=1), "raw_event_days"),
    "compaction": Task(_compaction, timedelta(days=1)),
    "retirement": Task(_retirement, timedelta(days=1), "retire_after_days"),
}


def recurring_of(name: str) -> Recurring:
    return Recurring(MAINTENANCE_WORKFLOW, TASKS[name].every, name)


async def wanted_maintenance(session: AsyncSession) -> list[Recurring]:
    settings = await read_settings(session)
    return [recurring_of(name) for name, task in TASKS.items() if task.is_on(settings)]


async def run_task(stores: Stores, name: str) -> str:
    task = TASKS[name]
    async with stores.session() as session:
        settings = await read_settings(session)
    try:
        result = await task.run(stores, settings) if task.is_on(settings) else ""
    except Exception as error:
        await _record(stores, name, repr(error)[:300], failed=True)
        raise
    await _record(stores, name, result, failed=False)
    return result or _NOTHING


async def run_now(stores: Stores, context: Context, name: TaskName) -> None:
    """Does nothing more if the task is running already."""
    with needing_temporal("Nothing was started."):
        handle = (await stores.temporal()).get_schedule_handle(recurring_of(name).schedule_id)
        if await describe_schedule(handle) is None:
            raise Conflict("This task is switched off, or the worker has not scheduled it yet.")
        await handle.trigger(rpc_timeout=RPC_TIMEOUT)
    record_audit(context, "start", "maintenance", resource_name=name)


async def _record(stores: Stores, name: str, result: str, *, failed: bool) -> None:
    async with stores.session() as session, session.begin():
        run = MaintenanceRun(task=name, finished_at=utc_now(), failed=failed, result=result or _NOTHING)
        await session.merge(run)
        if result and TASKS[name].switch and not failed:
            context = Context(session, stores.settings)
            record_audit(context, "finish", "maintenance", resource_name=name, after={"result": result})
