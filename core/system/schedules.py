"""Every Schedule that Temporal has, and what the maintenance tasks last did."""

from contextlib import suppress
from datetime import datetime
from uuid import UUID

from pydantic import Field
from sqlmodel import select
from sqlmodel.ext.asyncio.session import AsyncSession
from temporalio.client import ScheduleListDescription

from core.launches.control import needing_temporal
from core.maintenance.tasks import TASKS, recurring_of
from core.resources.fields import View
from core.resources.names import look_up
from core.schedules.mirroring import RPC_TIMEOUT
from core.stores import Stores
from core.system.settings import read_settings
from models.campaigns import Campaign
from models.maintenance import MaintenanceRun

_SHOWN = 200


class TemporalSchedule(View):
    id: str
    workflow: str
    campaign_id: UUID | None
    campaign_name: str | None
    paused: bool
    last_at: datetime | None
    next_at: datetime | None


class MaintenanceTask(View):
    task: str
    enabled: bool
    every_seconds: int
    next_at: datetime | None
    finished_at: datetime | None
    failed: bool
    result: str


class SystemSchedules(View):
    maintenance: list[MaintenanceTask]
    others: list[TemporalSchedule] = Field(description=f"The {_SHOWN} that are due first.")


async def read_schedules(stores: Stores, session: AsyncSession) -> SystemSchedules:
    with needing_temporal("Its Schedules cannot be listed."):
        listing = await (await stores.temporal()).list_schedules(rpc_timeout=RPC_TIMEOUT)
        found = {listed.id: _describe(listed) async for listed in listing}
    settings = await read_settings(session)
    runs = {run.task: run for run in await session.exec(select(MaintenanceRun))}
    maintenance = []
    for name, task in TASKS.items():
        schedule, run = found.pop(recurring_of(name).schedule_id, None), runs.get(name)
        maintenance.append(
            MaintenanceTask(
                task=name,
                enabled=task.is_on(settings),
                every_seconds=int(task.every.total_seconds()),
                next_at=schedule.next_at if schedule else None,
                finished_at=run.finished_at if run else None,
                failed=bool(run and run.failed),
                result=run.result if run else "",
            )
        )
    others = sorted(found.values(), key=lambda it: (it.next_at is None, it.next_at, it.id))[:_SHOWN]
    names = await look_up(session, Campaign, "id", "name", (it.campaign_id for it in others))
    for other in others:
        other.campaign_name = names.get(other.campaign_id)
        other.campaign_id = other.campaign_id if other.campaign_name else None
    return SystemSchedules(maintenance=maintenance, others=others)


def _describe(listed: ScheduleListDescription) -> TemporalSchedule:
    schedule, info, subject = listed.schedule, listed.info, None
    with suppress(ValueError):
        subject = UUID(listed.id[-36:])
    paused = bool(schedule and schedule.state.paused)
    return TemporalSchedule(
        id=listed.id,
        workflow=getattr(schedule and schedule.action, "workflow", ""),
        campaign_id=subject,
        campaign_name=None,
        paused=paused,
        last_at=max((it.started_at for it in info.recent_actions), default=None) if info else None,
        next_at=min(info.next_action_times, default=None) if info and not paused else None,
    )
