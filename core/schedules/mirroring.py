"""Keeping Temporal's Schedules equal to PostgreSQL's, which are the truth.

Each change sets its row's `check_at` in the same transaction, so no crash can lose it. Temporal is given
the next runs as instants in UTC, and only wakes the workflow: what is due is read from PostgreSQL.
"""

import asyncio
import time
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import islice
from uuid import UUID

import structlog
from sqlalchemy import update
from sqlmodel import col, select
from temporalio import client as temporal
from temporalio.common import SearchAttributeKey, SearchAttributePair, TypedSearchAttributes
from temporalio.service import RPCError, RPCStatusCode

from core.errors import NotFound
from core.resources.context import Context
from core.schedules.firing import MAX_DELAY
from core.schedules.resource import ScheduleInput, get_schedule, save_schedule, view_of
from core.schedules.slots import slots_after
from core.schedules.timing import Timing
from core.stores import Stores
from models.base import utc_now
from models.campaigns import Campaign
from models.schedules import Schedule
from models.workflows import SCHEDULE_WORKFLOW, TASK_QUEUE

log = structlog.get_logger(__name__)

_ID_PREFIX = "schedule-"
_RUNS_AHEAD = 5
_ROWS_PER_ROUND = 50
_POLL_SECONDS = 1
_ORPHAN_SWEEP_SECONDS = 60
# How long after its time a slot may be unsettled before Temporal is taken to have missed it.
_PATIENCE = timedelta(seconds=5)
_ROUTINE_CHECK = timedelta(minutes=5)
RPC_TIMEOUT = timedelta(seconds=5)


def temporal_id(campaign_id: UUID | str) -> str:
    return f"{_ID_PREFIX}{campaign_id}"


async def keep_mirroring(stores: Stores) -> None:
    sweep_at = time.monotonic()
    while True:
        try:
            await mirror_changes(stores)
            if time.monotonic() >= sweep_at:
                sweep_at = time.monotonic() + _ORPHAN_SWEEP_SECONDS
                await remove_orphans(stores)
        # Whatever goes wrong here must not take the running launches' worker down with it.
        except Exception as error:
            log.warning("schedules_not_mirrored", error=repr(error))
        await asyncio.sleep(_POLL_SECONDS)


async def mirror_changes(stores: Stores) -> None:
    async with stores.session() as session, session.begin():
        await Context(session, stores.settings).take_turn("mirroring schedules")
        due = select(Schedule, Campaign).join(Campaign).where(col(Schedule.check_at) <= utc_now())
        rows = await session.exec(due.order_by(col(Schedule.check_at)).limit(_ROWS_PER_ROUND))
        for schedule, campaign in rows.all():
            try:
                check_at = await _mirror(stores, schedule, campaign)
            # A row that keeps failing goes to the back, and does not hold up the others.
            except Exception as error:
                log.warning("schedule_not_mirrored", campaign_id=str(campaign.id), error=repr(error))
                check_at = utc_now() + _PATIENCE
            # A row that has changed in the meantime stays due.
            unchanged = update(Schedule).filter_by(id=schedule.id, check_at=schedule.check_at)
            async with stores.postgres.begin() as connection:
                await connection.execute(unchanged.values(check_at=check_at))


async def remove_orphans(stores: Stores) -> None:
    """Those of deleted schedules and campaigns. Meanwhile they can only wake a workflow for nothing."""
    client = await stores.temporal()
    async with stores.session() as session, session.begin():
        await Context(session, stores.settings).take_turn("mirroring schedules")
        known = {temporal_id(id) for id in await session.exec(select(Schedule.campaign_id))}
        async for listed in await client.list_schedules(rpc_timeout=RPC_TIMEOUT):
            action = listed.schedule.action if listed.schedule else None
            is_ours = (
                listed.id.startswith(_ID_PREFIX) and getattr(action, "workflow", "") == SCHEDULE_WORKFLOW
            )
            handle = client.get_schedule_handle(listed.id)
            if is_ours and listed.id not in known and await describe_schedule(handle):
                await handle.delete(rpc_timeout=RPC_TIMEOUT)


async def _mirror(stores: Stores, schedule: Schedule, campaign: Campaign) -> datetime | None:
    """When to look again."""
    client = await stores.temporal()
    handle = client.get_schedule_handle(temporal_id(campaign.id))
    present, view, now = await describe_schedule(handle), view_of(schedule, campaign.status), utc_now()
    if view.state != "running":
        if present:
            await handle.delete(rpc_timeout=RPC_TIMEOUT)
        return None
    if present and present.schedule.state.paused:
        await _switch_off(stores, campaign.id)
        return now
    ahead = _instants_after(view.timing, max(now, schedule.settled_until))
    wanted = _temporal_schedule(campaign, ahead)
    if present is None:
        await client.create_schedule(handle.id, wanted, rpc_timeout=RPC_TIMEOUT)
    elif list(present.info.next_action_times) != ahead:
        await handle.update(lambda _: temporal.ScheduleUpdate(wanted), rpc_timeout=RPC_TIMEOUT)
    unsettled = next(slots_after(view.timing, schedule.settled_until)).at
    if unsettled <= now:
        await handle.trigger(overlap=temporal.ScheduleOverlapPolicy.SKIP, rpc_timeout=RPC_TIMEOUT)
    return min(max(unsettled, now) + _PATIENCE, now + _ROUTINE_CHECK)


async def _switch_off(stores: Stores, campaign_id: UUID) -> None:
    """Somebody paused it in Temporal, and would not thank us for undoing that."""
    async with stores.session() as session, session.begin():
        with suppress(NotFound):
            if view := await get_schedule(session, campaign_id):
                off = ScheduleInput(timing=view.timing, enabled=False)
                await save_schedule(Context(session, stores.settings), campaign_id, off)


async def describe_schedule(handle: temporal.ScheduleHandle) -> temporal.ScheduleDescription | None:
    try:
        return await handle.describe(rpc_timeout=RPC_TIMEOUT)
    except RPCError as error:
        if error.status != RPCStatusCode.NOT_FOUND:
            raise
        return None


def _instants_after(timing: Timing, after: datetime) -> list[datetime]:
    return [slot.at for slot in islice(slots_after(timing, after), _RUNS_AHEAD)]


def _temporal_schedule(campaign: Campaign, instants: list[datetime]) -> temporal.Schedule:
    attribute = SearchAttributePair(SearchAttributeKey.for_keyword("CampaignId"), str(campaign.id))
    action = temporal.ScheduleActionStartWorkflow(
        SCHEDULE_WORKFLOW,
        str(campaign.id),
        id=f"slot-{campaign.id}",
        task_queue=TASK_QUEUE,
        typed_search_attributes=TypedSearchAttributes([attribute]),
    )
    return temporal.Schedule(
        action,
        temporal.ScheduleSpec(calendars=[_calendar(at) for at in instants]),
        temporal.SchedulePolicy(temporal.ScheduleOverlapPolicy.BUFFER_ONE, catchup_window=MAX_DELAY),
        temporal.ScheduleState(note=f"{campaign.name}. Edit it in Push Booster."),
    )


def _calendar(at: datetime) -> temporal.ScheduleCalendarSpec:
    return temporal.ScheduleCalendarSpec(
        second=[temporal.ScheduleRange(at.second)],
        minute=[temporal.ScheduleRange(at.minute)],
        hour=[temporal.ScheduleRange(at.hour)],
        day_of_month=[temporal.ScheduleRange(at.day)],
        month=[temporal.ScheduleRange(at.month)],
        year=[temporal.ScheduleRange(at.year)],
    )
