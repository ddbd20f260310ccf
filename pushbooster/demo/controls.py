"""Segments, limits and schedules for the sample campaigns. The schedules carry on where the history ends."""

from typing import Any, get_args
from uuid import UUID

from sqlmodel import select

from core.audiences.segments import SEGMENTS, SegmentCreate
from core.campaigns.resource import CAMPAIGNS
from core.resources.context import Context
from core.schedules.resource import ScheduleInput, save_schedule
from core.schedules.timing import OWN_ZONES, Weekday
from core.stores import Stores
from models.launches import Launch
from models.schedules import ScheduleRun
from pushbooster.demo.creative_lab import add_creative_lab
from pushbooster.demo.records import Progress
from pushbooster.demo.samples import CAMPAIGNS as SAMPLES
from pushbooster.demo.samples import SampleCampaign

_CLICKED_LATELY = {"event": "clicked", "within_hours": 30 * 24}
_SEGMENTS: dict[str, dict[str, Any]] = {
    "clickers": {
        "name": "Recent clickers",
        "description": "The most likely to click again.",
        "filters": {"history": [_CLICKED_LATELY]},
    },
    "dormant": {
        "name": "Dormant",
        "description": "Many pushes and no click.",
        "filters": {
            "history": [{"event": "sent", "at_least": 25}],
            "exclude": {"history": [_CLICKED_LATELY]},
        },
    },
    "blocked": {
        "name": "Blocked zones",
        "description": "Bought traffic that hardly ever clicks.",
        "filters": {"subids": ["zone-9051", "zone-1306"]},
    },
    "fresh": {"name": "First three days", "filters": {"max_age_days": 2}},
}
_EXCLUDED_SEGMENTS = {"headlines": ["blocked", "dormant"], "puzzle": ["blocked"], "cookware": ["dormant"]}
_NIGHT = {"start": "22:00", "end": "07:00"}
_LIMITS: dict[str, dict[str, Any]] = {
    "headlines": {"caps": {"daily": 25_000}, "quiet_hours": _NIGHT, "ttl_seconds": 6 * 3600},
    "travel": {"caps": {"daily": 12_000, "countries": {"DE": 3000}}, "spread_seconds": 300},
    "puzzle": {"caps": {"total": 150_000, "each_publisher": 4000}, "frequency_caps": {"daily": 1}},
    "streaming": {"ttl_seconds": 3600, "urgency": "high"},
    "cookware": {"caps": {"total": 5000, "countries": {"US": 500}}, "frequency_caps": {"total": 2}},
    "welcome": {"caps": {"daily": 20_000}},
}
# This one goes by its subscribers' own clocks from now on.
_LOCAL_CAMPAIGN = "savings"


async def ensure_controls(stores: Stores, progress: Progress) -> None:
    """Does nothing the second time, so that a visitor's changes outlast a restart."""
    if progress.controls_added:
        return
    async with stores.session() as session, session.begin():
        context = Context(session, stores.settings)
        segment_ids = {
            key: (await SEGMENTS.create(context, SegmentCreate(**fields))).id
            for key, fields in _SEGMENTS.items()
        }
        for sample in SAMPLES:
            id = progress.campaign_ids[sample.key]
            filters = (await CAMPAIGNS.get(session, id)).filters.model_dump()
            filters["exclude"]["segment_ids"] = [
                segment_ids[it] for it in _EXCLUDED_SEGMENTS.get(sample.key, [])
            ]
            changes = {"filters": filters, **_LIMITS.get(sample.key, {})}
            await CAMPAIGNS.update(context, id, CAMPAIGNS.update_input(**changes))
            if sample.weekdays:
                await _schedule(context, id, sample)
        await add_creative_lab(context, progress)
        progress.controls_added = True
        await progress.save(session)


async def _schedule(context: Context, id: UUID, sample: SampleCampaign) -> None:
    slot = {"days": [get_args(Weekday)[day] for day in sample.weekdays], "time": f"{sample.hour:02}:00"}
    timing = {
        "kind": "weekly",
        "timezone": OWN_ZONES if sample.key == _LOCAL_CAMPAIGN else "UTC",
        "slots": [slot],
    }
    await save_schedule(context, id, ScheduleInput.model_validate({"timing": timing}))
    past = await context.session.exec(select(Launch.id, Launch.created_at).where(Launch.campaign_id == id))
    context.session.add_all(
        ScheduleRun(campaign_id=id, due_at=at, created_at=at, outcome="launched", launch_id=launch_id)
        for launch_id, at in past
    )
