from collections.abc import Collection, Mapping
from datetime import datetime
from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import Field
from sqlalchemy import case
from sqlmodel import col
from sqlmodel.ext.asyncio.session import AsyncSession

from core.campaigns.resource import CAMPAIGNS
from core.campaigns.target_urls import TargetUrl
from core.caps.limits import Cap
from core.creatives.compliance import CHECKED_FIELDS, hold_rules, load_rules
from core.creatives.provided import PROVIDED_FIELDS, SourceType, SyncStatus
from core.creatives.targeting import Targeting
from core.creatives.texts import Body, Title, Variant, Variants
from core.errors import Invalid
from core.resources.context import Context
from core.resources.fields import Input, Name, RecordView, Timestamp, View, omittable, patch_of
from core.resources.listing import Expression, Filters, any_of, name_of, table_of
from core.resources.references import describe_rows
from core.resources.resource import Resource
from core.resources.urls import WebUrl
from models.campaigns import Campaign, Creative
from models.launches import Launch

CreativeStatus = Literal["active", "paused", "archived"]
CreativeState = Literal[CreativeStatus, "blocked", "invalid", "inactive", "retired"]


class Button(Input):
    title: Title
    url: TargetUrl | None = Field(None, description="Default: the creative's `target_url`.")


class CreativeCreate(Input):
    campaign_id: UUID
    title: Title
    target_url: TargetUrl
    name: Name = omittable("For operators only. Default: the title.")
    status: CreativeStatus = "active"
    body: Body = ""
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
    priority: int = Field(0, ge=-100, le=100, description="A boost: points added to its score.")
    daily_cap_per_subscription: Cap = 0
    total_cap_per_subscription: Cap = 0
    targeting_overrides: Targeting = Field(
        default_factory=Targeting, description="Who in the campaign's audience may get it."
    )
    variants: Variants = Field([], description="Its texts in other languages.")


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
    priority: int
    daily_cap_per_subscription: int
    total_cap_per_subscription: int
    targeting_overrides: Targeting
    variants: list[Variant]
    state: CreativeState = Field(description="The status, unless compliance or the provider rules it out.")
    compliance_problem: str
    source_type: SourceType
    provider_config_id: UUID | None
    provider_name: str | None
    external_id: str | None
    sync_status: SyncStatus
    sync_problem: str
    provider_status: str
    overridden_fields: list[str] = Field(description="Edited here, so a sync leaves them alone.")
    provider_updated_at: datetime | None
    last_synced_at: datetime | None


class CreativeFilters(Filters):
    status: list[CreativeStatus] = any_of()
    state: list[CreativeState] = any_of()
    source_type: list[SourceType] = any_of()
    campaign_id: list[UUID] = any_of()
    provider_config_id: list[UUID] = any_of()


class Creatives(Resource[Creative, CreativeView]):
    noun = "creative"
    model = Creative
    view = CreativeView
    filters = CreativeFilters
    searched = ("name", "title", "body", "target_url", "campaign_name", "external_id")
    create_input = CreativeCreate
    update_input = patch_of(CreativeCreate, without={"campaign_id"})
    deletable = True

    def computed(self) -> Mapping[str, Expression]:
        state = case(
            (col(Creative.status) != "active", col(Creative.status)),
            (col(Creative.sync_status) != "ok", col(Creative.sync_status)),
            (col(Creative.compliance_problem) != "", "blocked"),
            else_="active",
        )
        return {"campaign_name": name_of(Campaign, Creative.campaign_id), "state": state}

    async def of_campaign(self, session: AsyncSession, campaign_id: UUID) -> list[CreativeView]:
        """Oldest first."""
        own = self.sorted_filters.model_validate({"campaign_id": [campaign_id], "sort": "created_at"})
        return await self._views(session, self._matching(own))

    async def build(self, context: Context, values: dict[str, Any]) -> Creative:
        await hold_rules(context.session)
        return Creative(**values | {"name": values["name"] or values["title"]})

    async def lock(
        self, context: Context, ids: Collection[UUID], *, to_delete: bool = False
    ) -> list[Creative]:
        # A change of the rules locks them first and creatives second. The other order could deadlock.
        await hold_rules(context.session)
        return await super().lock(context, ids, to_delete=to_delete)

    async def check(self, context: Context, record: Creative, previous: Mapping[str, Any]) -> None:
        if record.valid_from and record.valid_to and record.valid_to <= record.valid_from:
            raise Invalid("The end must be later than the start.", field="valid_to")
        if record.source_type == "provider_api" and "overridden_fields" not in previous:
            edited = PROVIDED_FIELDS.intersection(previous)
            record.overridden_fields = sorted(edited.union(record.overridden_fields))
        if CHECKED_FIELDS.intersection(previous):
            breach = (await load_rules(context.session, record.campaign_id)).breach_in(record)
            # Its other faults must not keep an operator from mending one field of a creative.
            if breach and breach.field in previous:
                raise Invalid(breach.message, code="not_compliant", field=breach.field)
            record.compliance_problem = breach.message if breach else ""

    async def dependants(self, context: Context, record: Creative) -> list[str]:
        """Any launch of its campaign may have sent it, and clicks and reports still need it."""
        await CAMPAIGNS.lock(context, [record.campaign_id], to_delete=True)
        launches = await describe_rows(
            context.session, table_of(Launch), Launch.campaign_id == record.campaign_id
        )
        return await super().dependants(context, record) + launches


CREATIVES = Creatives()
