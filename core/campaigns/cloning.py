from typing import Any, TypeVar
from uuid import UUID

from sqlmodel import col, select

from core.campaigns.creatives import CREATIVES, CreativeCreate
from core.campaigns.resource import CAMPAIGNS, CampaignCreate, CampaignView
from core.resources.context import Context
from core.resources.fields import Input, Name, omittable
from core.schedules.resource import ScheduleInput, get_schedule, save_schedule
from models.base import Record
from models.campaigns import Creative

InputT = TypeVar("InputT", bound=Input)


class CampaignClone(Input):
    name: Name = omittable("Default: the original's name and `(copy)`.")


async def clone_campaign(context: Context, id: UUID, name: str | None = None) -> CampaignView:
    """A draft with the same settings, the creatives that are not archived, and the schedule switched off."""
    [original] = await CAMPAIGNS.lock(context, [id])
    settings = _copy(original, CampaignCreate, name=name or f"{original.name[:190]} (copy)", status="draft")
    clone = await CAMPAIGNS.create(context, settings, "clone")
    creatives = select(Creative).where(Creative.campaign_id == id, Creative.status != "archived")
    for creative in (await context.session.exec(creatives.order_by(col(Creative.created_at)))).all():
        await CREATIVES.create(context, _copy(creative, CreativeCreate, campaign_id=clone.id), "clone")
    if schedule := await get_schedule(context.session, id):
        await save_schedule(context, clone.id, ScheduleInput(timing=schedule.timing, enabled=False))
    return await CAMPAIGNS.get(context.session, clone.id)


def _copy(record: Record, create: type[InputT], **changes: Any) -> InputT:
    return create.model_validate({name: getattr(record, name) for name in create.model_fields} | changes)
