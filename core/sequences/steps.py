"""A sequence's steps. Each is a campaign of its own, which has its creatives, limits and figures."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any
from uuid import UUID

from pydantic import Field
from sqlalchemy import func, select

from core.campaigns.creatives import CREATIVES, CreativeCreate
from core.campaigns.resource import CAMPAIGNS, CampaignCreate, CampaignStatus
from core.campaigns.target_urls import TargetUrl
from core.errors import Conflict, Invalid, NotFound
from core.resources.context import Context
from core.resources.fields import Input, Name, RecordView, Text, omittable, patch_of
from core.resources.listing import Expression, Filters, any_of, name_of, table_of
from core.resources.resource import Resource
from core.resources.urls import WebUrl
from core.sequences.resource import SEQUENCES
from core.sequences.windows import Trigger, window_of
from models.base import utc_now
from models.campaigns import Campaign
from models.sequences import Sequence, SequenceStep

MAX_STEPS = 20
_HOUR, _DAY = 3600, 86_400
_OF_CREATIVE = {"title", "body", "icon_url", "target_url"}


class SequenceStepCreate(Input):
    sequence_id: UUID
    trigger: Trigger = Field("age", description="The wait runs from subscribing, or from the last click.")
    after_seconds: int = Field(0, ge=0, le=365 * _DAY)
    late_seconds: int = Field(
        2 * _DAY, ge=_HOUR, le=14 * _DAY, description="A step that is held back for longer is not sent."
    )
    name: Name = omittable("Of its campaign. Default: the sequence's name and the title.")
    title: Name = Field(description="With `body`, `icon_url` and `target_url`, its first creative.")
    body: Text = ""
    icon_url: WebUrl | None = None
    target_url: TargetUrl


class SequenceStepView(RecordView):
    sequence_id: UUID
    campaign_id: UUID
    name: str
    campaign_status: CampaignStatus
    trigger: Trigger
    after_seconds: int
    late_seconds: int


class SequenceStepFilters(Filters):
    sequence_id: list[UUID] = any_of()
    campaign_id: list[UUID] = any_of()


class SequenceSteps(Resource[SequenceStep, SequenceStepView]):
    noun = "sequence step"
    model = SequenceStep
    view = SequenceStepView
    filters = SequenceStepFilters
    create_input = SequenceStepCreate
    update_input = patch_of(SequenceStepCreate, without={"sequence_id", "trigger", "name", *_OF_CREATIVE})
    deletable = True
    labelled_by = "trigger"

    def computed(self) -> Mapping[str, Expression]:
        campaign = table_of(Campaign).c
        status = select(campaign.status).where(campaign.id == SequenceStep.campaign_id).scalar_subquery()
        return {"name": name_of(Campaign, SequenceStep.campaign_id), "campaign_status": status}

    async def build(self, context: Context, values: dict[str, Any]) -> SequenceStep:
        try:
            [sequence] = await SEQUENCES.lock(context, [values["sequence_id"]])
        except NotFound as error:
            raise Invalid(error.message, field="sequence_id") from error
        count = select(func.count()).where(self.table.c.sequence_id == sequence.id)
        if (await context.session.scalar(count) or 0) >= MAX_STEPS:
            raise Conflict(f"A sequence has at most {MAX_STEPS} steps.", code="too_many_steps")
        name = values.pop("name") or f"{sequence.name[:80]}: {values['title']}"[:200]
        fields = {"name": name, "status": "active", "quiet_hours": sequence.quiet_hours}
        campaign = await CAMPAIGNS.create(context, CampaignCreate.model_validate(fields))
        (await context.session.get_one(Campaign, campaign.id)).sequence_id = sequence.id
        creative = {name: values.pop(name) for name in _OF_CREATIVE}
        await CREATIVES.create(context, CreativeCreate(campaign_id=campaign.id, **creative))
        counts_from = utc_now() - timedelta(seconds=values["after_seconds"])
        return SequenceStep(**values, campaign_id=campaign.id, counts_from=counts_from)

    async def check(self, context: Context, record: SequenceStep, previous: Mapping[str, Any]) -> None:
        if record.trigger == "inactivity" and record.after_seconds < _HOUR:
            raise Invalid("Wait for at least an hour without a click.", field="after_seconds")
        if (previous.get("after_seconds") or 0) > record.after_seconds:
            sequence, now = await context.session.get_one(Sequence, record.sequence_id), utc_now()
            before = SequenceStep(**record.model_dump() | dict(previous))
            record.catch_up_from = window_of(before, sequence.switched, now).since
            record.catch_up_until = now + timedelta(seconds=record.late_seconds)

    async def delete(self, context: Context, id: UUID) -> None:
        """Its campaign stays, for the sake of its figures."""
        [campaign] = await CAMPAIGNS.lock(context, [(await self.get(context.session, id)).campaign_id])
        await super().delete(context, id)
        if campaign.status != "archived":
            await CAMPAIGNS.change(context, campaign, {"status": "completed"})


STEPS = SequenceSteps()
