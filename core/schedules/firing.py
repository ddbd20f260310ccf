"""Launching or skipping the slots that have come due.

A slot's launch, its record and the schedule's cursor are one transaction under the campaign's lock. So it
does not matter how often, how late or by how many workers at once this is called.
"""

from collections import Counter
from collections.abc import Callable
from datetime import datetime, timedelta
from itertools import islice, takewhile
from uuid import UUID

from sqlmodel.ext.asyncio.session import AsyncSession

from core.campaigns.resource import CAMPAIGNS
from core.errors import Conflict, Invalid, NotFound
from core.launches.starting import start_launch
from core.resources.context import Context
from core.schedules.outlook import audience_zones, largest_first
from core.schedules.resource import find_schedule
from core.schedules.slots import Slot, slots_after
from core.schedules.timing import OWN_ZONES, Timing
from core.stores import Stores
from core.system.settings import read_settings
from models.base import utc_now
from models.schedules import Schedule, ScheduleRun

MAX_DELAY = timedelta(minutes=15)

_SLOTS_PER_TRANSACTION = 100
_STALE = f"It could not start within {MAX_DELAY.seconds // 60} minutes, as a part of the system was down."


async def settle_due_slots(
    stores: Stores, campaign_id: UUID, clock: Callable[[], datetime] = utc_now
) -> None:
    # Counted before the campaign is locked, so that a slow count never holds up a pause.
    async with stores.session() as session:
        sizes = await _zone_sizes(stores, session, campaign_id)
    while True:
        async with stores.session() as session, session.begin():
            context = Context(session, stores.settings)
            schedule = await _running_schedule(context, campaign_id)
            if schedule is None or not await _settle_some(stores, context, schedule, sizes, clock()):
                return


async def _zone_sizes(stores: Stores, session: AsyncSession, campaign_id: UUID) -> Counter[str] | None:
    schedule = await find_schedule(session, campaign_id)
    if schedule is None or schedule.timing["timezone"] != OWN_ZONES:
        return None
    try:
        return await audience_zones(stores, session, campaign_id)
    except Invalid:
        # The launch will be refused for the same reason, and its slot will say so.
        return None


async def _running_schedule(context: Context, campaign_id: UUID) -> Schedule | None:
    try:
        [campaign] = await CAMPAIGNS.lock(context, [campaign_id])
    except NotFound:
        return None
    schedule = await find_schedule(context.session, campaign_id)
    return schedule if schedule and schedule.enabled and campaign.status == "active" else None


async def _settle_some(
    stores: Stores, context: Context, schedule: Schedule, sizes: Counter[str] | None, now: datetime
) -> bool:
    """Up to the first launch, whose workflow waits for this transaction. False if nothing was due."""
    slots = slots_after(Timing(**schedule.timing), schedule.settled_until)
    due = list(islice(takewhile(lambda slot: slot.at <= now, slots), _SLOTS_PER_TRANSACTION))
    for slot in due:
        schedule.settled_until, schedule.check_at = slot.at, utc_now()
        zones = slot.zones or []
        if zones and sizes is not None and not (zones := largest_first(zones, sizes)):
            continue
        run = ScheduleRun(campaign_id=schedule.campaign_id, due_at=slot.at, zones=zones, outcome="skipped")
        try:
            run.launch_id, run.outcome = await _launch(stores, context, schedule, slot, now), "launched"
        except (Conflict, Invalid) as refusal:
            run.reason = refusal.message
        context.session.add(run)
        if run.launch_id:
            break
    return bool(due)


async def _launch(stores: Stores, context: Context, schedule: Schedule, slot: Slot, now: datetime) -> UUID:
    if now - slot.at > MAX_DELAY:
        raise Conflict(_STALE)
    # Held until the switch is turned back, the launch could go out at any hour.
    if (await read_settings(context.session)).sending_paused:
        raise Conflict("All sending was paused.")
    return await start_launch(stores, context, schedule.campaign_id, zones=slot.zones)
