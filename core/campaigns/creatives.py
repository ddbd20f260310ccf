from collections.abc import Mapping
from datetime import datetime
from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import Field

from core.campaigns.resource import CAMPAIGNS
from core.campaigns.target_urls import TargetUrl
from core.caps.limits import Cap
from core.errors import Invalid
from core.resources.context import Context
from core.resources.fields import Input, Name, RecordView, Text, Timestamp, View, omittable, patch_of
from core.resources.listing import Expression, Filters, any_of, name_of, table_of
from core.resources.references import describe_rows
from core.resources.resource import Resource
from core.resources.urls import WebUrl
from models.campaigns import Campaign, Creative
from models.launches import Launch

CreativeStatus = Literal["active", "paused", "archived"]


class Button(Input):
    title: Name
    url: TargetUrl | None = Field(None, description="Default: the creative's `target_url`.")


class CreativeCreate(Input):
    campaign_id: UUID
    title: Name
    target_url: TargetUrl
    name: Name = omittable("For operators only. Default: the title.")
    status: CreativeStatus = "active"
    body: Text = ""
    icon_url: WebUrl | None = None
    image_url: WebUrl | None = None
    badge_url: WebUrl | None = None
    buttons: list[Button] = Field([], max_length=2)
    vibration: list[Annotated[int, Field(ge=0, le=10_000)]] = Field(
        [], max_length=20, description="Milliseconds of vibration and of pause, in turn."
    )
    weight: int = Field(1, ge=1, le=10_000, description="Its share among the campaign's creatives.")
    total_cap: Cap = 0
    daily_cap: Cap = 0
    valid_from: Timestamp | None = None
    valid_to: Timestamp | None = None


class ButtonView(View):
    title: str
    url: str | None = None


class CreativeView(RecordView):
    campaign_id: UUID
    campaign_name: str
    name: str
    status: CreativeStatus
    title: str
    body: str
    icon_url: str | None
    image_url: str | None
    badge_url: str | None
    target_url: str
    buttons: list[ButtonView]
    vibration: list[int]
    weight: int
    total_cap: int
    daily_cap: int
    valid_from: datetime | None
    valid_to: datetime | None


class CreativeFilters(Filters):
    status: list[CreativeStatus] = any_of()
    campaign_id: list[UUID] = any_of()


class Creatives(Resource[Creative, CreativeView]):
    noun = "creative"
    model = Creative
    view = CreativeView
    filters = CreativeFilters
    searched = ("name", "title", "body", "target_url", "campaign_name")
    create_input = CreativeCreate
    update_input = patch_of(CreativeCreate, without={"campaign_id"})
    deletable = True

    def computed(self) -> Mapping[str, Expression]:
        return {"campaign_name": name_of(Campaign, Creative.campaign_id)}

    async def build(self, context: Context, values: dict[str, Any]) -> Creative:
        return Creative(**values | {"name": values["name"] or values["title"]})

    async def check(self, context: Context, record: Creative, previous: Mapping[str, Any]) -> None:
        if record.valid_from and record.valid_to and record.valid_to <= record.valid_from:
            raise Invalid("The end must be later than the start.", field="valid_to")

    async def dependants(self, context: Context, record: Creative) -> list[str]:
        """Any launch of its campaign may have sent it, and clicks and reports still need it."""
        await CAMPAIGNS.lock(context, [record.campaign_id], to_delete=True)
        launches = await describe_rows(
            context.session, table_of(Launch), Launch.campaign_id == record.campaign_id
        )
        return await super().dependants(context, record) + launches


CREATIVES = Creatives()
