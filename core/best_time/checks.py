"""A campaign is sent in one way only: by hand and by schedule, at best times, or as a sequence's step."""

from collections.abc import Mapping
from typing import Any

from sqlmodel import select
from sqlmodel.ext.asyncio.session import AsyncSession

from core.errors import Conflict
from models.base import utc_now
from models.campaigns import Campaign
from models.schedules import Schedule


def require_broadcasting(sequence_id: object, best_time: object) -> None:
    if sequence_id:
        message = "This campaign belongs to a sequence, which alone sends it. Clone it to launch it."
        raise Conflict(message, code="sequence_step")
    if best_time:
        message = "This campaign goes to each subscriber at their best time. Switch that off first."
        raise Conflict(message, code="best_time_on")


async def check_best_time(session: AsyncSession, campaign: Campaign, previous: Mapping[str, Any]) -> None:
    """Also notes when sending at best times began, since hours before that are not made up for."""
    if campaign.best_time and "best_time" in previous:
        require_broadcasting(campaign.sequence_id, None)
        if campaign.type == "custom":
            raise Conflict("A custom campaign goes only to those that a send names.", field="best_time")
        if await session.scalar(select(Schedule.enabled).where(Schedule.campaign_id == campaign.id)):
            message = "This campaign has a schedule. Switch that off first."
            raise Conflict(message, code="schedule_on", field="best_time")
    is_on = campaign.best_time and campaign.status == "active"
    campaign.best_time_since = (campaign.best_time_since or utc_now()) if is_on else None
