from typing import Any, TypeVar
from uuid import UUID

from sqlmodel import col, select

from core.campaigns.creatives import CREATIVES, CreativeCreate
from core.campaigns.resource import CAMPAIGNS, CampaignCreate, CampaignView
from core.creatives.compliance_rules import COMPLIANCE_RULES
from core.resources.context import Context
from core.resources.fields import Input, Name, omittable
from core.rotation.settings import CHOSEN_CREATIVES
from core.schedules.resource import ScheduleInput, get_schedule, save_schedule
from models.base import Record
from models.campaigns import Creative

InputT = TypeVar("InputT", bound=Input)


class CampaignClone(Input):
    name: Name = omittable("Default: the original's name and `(copy)`.")


async def clone_campaign(context: Context, id: UUID, name: str | None = None) -> CampaignView:
    """A draft with the same settings, the creatives that could be shown, and the schedule switched off."""
    [original] = await CAMPAIGNS.lock(context, [id])
    name = name or f"{original.name[:190]} (copy)"
    settings = _copy(original, CampaignCreate, name=name, status="draft", rotation={}, best_time=None)
    clone = await CAMPAIGNS.create(context, settings, "clone")
    await COMPLIANCE_RULES.copy(context, id, clone.id)
    creatives = select(Creative).where(Creative.campaign_id == id, Creative.status != "archived")
    usable = creatives.filter_by(sync_status="ok", compliance_problem="")
    if clone.creative_source_type == "provider_api":
        # The clone syncs its own.
        usable = usable.filter_by(source_type="manual")
    copies = {}
    for creative in (await context.session.exec(usable.order_by(col(Creative.created_at)))).all():
        copy = await CREATIVES.create(context, _copy(creative, CreativeCreate, campaign_id=clone.id), "clone")
        copies[str(creative.id)] = str(copy.id)
    chosen = {key: copies.get(original.rotation.get(key, "")) for key in CHOSEN_CREATIVES}
    [record] = await CAMPAIGNS.lock(context, [clone.id])
    await CAMPAIGNS.change(context, record, {"rotation": original.rotation | chosen}, "clone")
    if schedule := await get_schedule(context.session, id):
        await save_schedule(context, clone.id, ScheduleInput(timing=schedule.timing, enabled=False))
    return await CAMPAIGNS.get(context.session, clone.id)


def _copy(record: Record, create: type[InputT], **changes: Any) -> InputT:
    return create.model_validate({name: getattr(record, name) for name in create.model_fields} | changes)
