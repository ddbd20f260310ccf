from collections.abc import Collection, Mapping
from datetime import datetime
from functools import cached_property
from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import Field
from sqlalchemy import and_, case
from sqlmodel import col
from sqlmodel.ext.asyncio.session import AsyncSession

from core.audiences.filters import Language
from core.campaigns.resource import CAMPAIGNS
from core.campaigns.target_urls import TargetUrl
from core.caps.limits import Cap
from core.creatives.compliance import Rules, hold_rules, load_rules
from core.creatives.provided import PROVIDED_FIELDS, SourceType, SyncStatus, column_values
from core.creatives.targeting import Targeting
from core.creatives.texts import (
    MAX_PERSONAL_MACROS,
    Body,
    Title,
    Variant,
    Variants,
    personal_macros,
    texts_of,
)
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
    language: Language = Field("en", description="Of its texts. Weekdays and countries are named in it.")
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
    language: str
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

    @cached_property
    def personal_macros(self) -> frozenset[str]:
        return personal_macros(texts_of(self.model_dump(include={"title", "body", "buttons", "variants"})))


class CreativeFilters(Filters):
    status: list[CreativeStatus] = any_of()
    state: list[CreativeState] = any_of()
    source_type: list[SourceType] = any_of()
    campaign_id: list[UUID] = any_of()
    provider_config_id: list[UUID] = any_of()
    title: list[Name] = any_of()


class ProviderPayload(View):
    raw_provider_payload: Any = Field(description="The provider's item as it last came.")
    provider_values: dict[str, Any] = Field(description="What was made of it, before any override.")


def check_content(record: Creative, rules: Rules, changed: Collection[str]) -> None:
    """Refuses a breach in a `changed` field, and notes one elsewhere: fields can be mended one at a time."""
    if record.valid_from and record.valid_to and record.valid_to <= record.valid_from:
        raise Invalid("The end must be later than the start.", field="valid_to")
    if len(personal_macros(texts_of(vars(record)))) > MAX_PERSONAL_MACROS:
        message = f"Use at most {MAX_PERSONAL_MACROS} of city, region and attributes in one creative."
        raise Invalid(message, field="body")
    breaches = list(rules.breaches_in(vars(record)))
    if own := next((breach for breach in breaches if breach.field in changed), None):
        raise Invalid(own.message, code="not_compliant", field=own.field)
    record.compliance_problem = breaches[0].message if breaches else ""


def unretired_in(campaign_id: UUID) -> Expression:
    return and_(col(Creative.campaign_id) == campaign_id, col(Creative.sync_status) != "retired")


def _named(values: dict[str, Any]) -> Creative:
    return Creative(**values | {"name": values["name"] or values["title"]})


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
        """Those that are not retired, oldest first."""
        own = self._select().where(unretired_in(campaign_id))
        return await self._views(session, own.order_by(self.table.c.created_at, self.table.c.id))

    async def build(self, context: Context, values: dict[str, Any]) -> Creative:
        await hold_rules(context.session)
        return _named(values)

    def unsaved(self, given: CreativeCreate) -> Creative:
        return _named(self._values(given))

    async def lock(
        self, context: Context, ids: Collection[UUID], *, to_delete: bool = False
    ) -> list[Creative]:
        # A change of the rules locks them first and creatives second. The other order could deadlock.
        await hold_rules(context.session)
        return await super().lock(context, ids, to_delete=to_delete)

    async def check(self, context: Context, record: Creative, previous: Mapping[str, Any]) -> None:
        if record.source_type == "provider_api" and "overridden_fields" not in previous:
            edited = PROVIDED_FIELDS.intersection(previous)
            record.overridden_fields = sorted(edited.union(record.overridden_fields))
        if PROVIDED_FIELDS.intersection(previous):
            # What a provider sent is blocked rather than refused, also when an override is undone.
            changed = () if "overridden_fields" in previous and "id" not in previous else previous
            check_content(record, await load_rules(context.session, record.campaign_id), changed)

    async def undo_overrides(self, context: Context, id: UUID) -> CreativeView:
        [record] = await self.lock(context, [id])
        defaults = Creative(campaign_id=record.campaign_id, name=record.name, title="", target_url="")
        values = {name: getattr(defaults, name) for name in record.overridden_fields}
        values |= column_values(record, set(values))
        return await self.change(context, record, values | {"overridden_fields": []}, "undo_overrides")

    async def provider_payload(self, session: AsyncSession, id: UUID) -> ProviderPayload:
        if (record := await session.get(Creative, id)) is None:
            raise self.not_found(id)
        return ProviderPayload.model_validate(record)

    async def dependants(self, context: Context, record: Creative) -> list[str]:
        """Any launch of its campaign may have sent it, and clicks and reports still need it."""
        await CAMPAIGNS.lock(context, [record.campaign_id], to_delete=True)
        launches = await describe_rows(
            context.session, table_of(Launch), Launch.campaign_id == record.campaign_id
        )
        return await super().dependants(context, record) + launches


CREATIVES = Creatives()
