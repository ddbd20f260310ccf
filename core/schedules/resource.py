"""A campaign's schedule and its past runs, as the admin reads and changes them."""

from collections.abc import Mapping
from datetime import datetime
from typing import Literal
from uuid import UUID

from pydantic import Field
from sqlmodel import select
from sqlmodel.ext.asyncio.session import AsyncSession

from core.audit.recording import record_audit
from core.best_time.checks import require_broadcasting
from core.campaigns.resource import CAMPAIGNS
from core.errors import Conflict, Invalid, NotFound
from core.resources.context import Context
from core.resources.fields import Input, RecordView, View
from core.resources.listing import Expression, Filters, Listing, any_of, name_of, table_of
from core.schedules.slots import has_slot_after
from core.schedules.timing import Timing
from models.base import utc_now
from models.campaigns import Campaign
from models.launch_status import LaunchStatus
from models.launches import Launch
from models.schedules import Schedule, ScheduleRun

Outcome = Literal["launched", "skipped"]


class ScheduleInput(Input):
    timing: Timing
    enabled: bool = True


class ScheduleView(View):
    timing: Timing
    enabled: bool
    state: Literal["running", "off", "campaign_inactive", "finished"]


async def find_schedule(session: AsyncSession, campaign_id: UUID) -> Schedule | None:
    """To change it, lock its campaign first."""
    return (await session.exec(select(Schedule).where(Schedule.campaign_id == campaign_id))).first()


def view_of(schedule: Schedule, campaign_status: str) -> ScheduleView:
    view = ScheduleView(timing=Timing(**schedule.timing), enabled=schedule.enabled, state="running")
    if not has_slot_after(view.timing, schedule.settled_until):
        view.state = "finished"
    elif not schedule.enabled:
        view.state = "off"
    elif campaign_status != "active":
        view.state = "campaign_inactive"
    return view


async def get_schedule(session: AsyncSession, campaign_id: UUID) -> ScheduleView | None:
    campaign = await CAMPAIGNS.get(session, campaign_id)
    schedule = await find_schedule(session, campaign_id)
    return view_of(schedule, campaign.status) if schedule else None


async def save_schedule(context: Context, campaign_id: UUID, data: ScheduleInput) -> ScheduleView:
    """Only PostgreSQL is written. `core.schedules.mirroring` brings Temporal in step."""
    [campaign] = await CAMPAIGNS.lock(context, [campaign_id])
    now = utc_now()
    if data.enabled:
        require_broadcasting(campaign.sequence_id, campaign.best_time)
        if campaign.status == "archived":
            raise Conflict("This campaign is archived. Make it active first.", code="campaign_inactive")
        if campaign.type == "custom":
            raise Conflict(
                "A custom campaign is sent by API call, not on a schedule.", code="custom_campaign"
            )
        if not has_slot_after(data.timing, now):
            raise Invalid("Every run of this schedule is in the past.", field="timing")
        if campaign.status == "draft":
            await CAMPAIGNS.change(context, campaign, {"status": "active"})
    schedule = await find_schedule(context.session, campaign_id)
    before, after = _stated(schedule) if schedule else None, data.model_dump(mode="json")
    if schedule is None or before != after:
        schedule = schedule or Schedule(campaign_id=campaign_id, timing={})
        schedule.sqlmodel_update(after | {"settled_until": max(now, schedule.settled_until), "check_at": now})
        context.session.add(schedule)
        record_audit(context, "schedule", "campaign", campaign_id, campaign.name, before=before, after=after)
    return view_of(schedule, campaign.status)


async def delete_schedule(context: Context, campaign_id: UUID) -> None:
    """Its past runs stay."""
    [campaign] = await CAMPAIGNS.lock(context, [campaign_id])
    schedule = await find_schedule(context.session, campaign_id)
    if schedule is None:
        raise NotFound("This campaign has no schedule.")
    record_audit(context, "unschedule", "campaign", campaign_id, campaign.name, before=_stated(schedule))
    await context.session.delete(schedule)


def _stated(schedule: Schedule) -> dict[str, object]:
    return {"timing": schedule.timing, "enabled": schedule.enabled}


class ScheduleRunView(RecordView):
    campaign_id: UUID
    campaign_name: str
    due_at: datetime
    zones: list[str] = Field(description="The audience's zones in which it was time, if it goes by those.")
    outcome: Outcome
    reason: str
    launch_id: UUID | None
    launch_number: int | None
    launch_status: LaunchStatus | None


class ScheduleRunFilters(Filters):
    campaign_id: list[UUID] = any_of()
    outcome: list[Outcome] = any_of()


class ScheduleRuns(Listing[ScheduleRunView]):
    noun = "schedule run"
    model = ScheduleRun
    view = ScheduleRunView
    filters = ScheduleRunFilters
    searched = ("campaign_name", "reason")

    def computed(self) -> Mapping[str, Expression]:
        launch = table_of(Launch).c
        return {
            "campaign_name": name_of(Campaign, ScheduleRun.campaign_id),
            "launch_number": select(launch.number)
            .where(launch.id == ScheduleRun.launch_id)
            .scalar_subquery(),
            "launch_status": select(launch.status)
            .where(launch.id == ScheduleRun.launch_id)
            .scalar_subquery(),
        }


SCHEDULE_RUNS = ScheduleRuns()
