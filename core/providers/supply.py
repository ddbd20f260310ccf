"""A campaign's settings for where its ads come from: its own creatives, a provider's, or DSPs' bids."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Annotated, Any, Literal, Self
from uuid import UUID

from pydantic import Field, model_validator
from sqlalchemy import select
from sqlmodel import col
from sqlmodel.ext.asyncio.session import AsyncSession

from core.creatives.provided import SourceType
from core.currencies.amounts import Money
from core.errors import Conflict, Invalid
from core.resources.fields import Input, Line, View
from core.resources.listing import Expression, name_of, table_of
from core.resources.references import require_existing
from core.system.settings import read_settings
from models.campaigns import Campaign
from models.dsp import DspConfig
from models.launches import Launch
from models.providers import ProviderConfig, ProviderSync, RunStatus

MAX_BIDDERS = 20

CampaignType = Literal["self_served", "dsp", "custom"]
Interval = Annotated[int, Field(ge=1, le=30 * 86_400, description="Seconds between syncs.")]
Floor = Annotated[Decimal, Field(ge=0, le=10_000, decimal_places=6)]


class Supply(Input):
    type: CampaignType = Field("self_served", description="A `custom` one goes only to chosen subscribers.")
    creative_source_type: SourceType = Field("manual", description="Follows the config, unless it is given.")
    creative_provider_config_id: UUID | None = None
    creative_provider_feed: Line = Field("", description="Fills `{feed}` in the provider's URL.")
    creative_sync_interval: Interval | None = Field(None, description="Seconds. Default: the config's.")
    dsp_config_ids: list[UUID] = Field([], max_length=MAX_BIDDERS, description="The DSPs that are asked.")
    dsp_floor_cpm: Floor = Field(Decimal(0), description="Least expected revenue of 1,000 impressions.")

    @model_validator(mode="after")
    def _follow_the_provider(self) -> Self:
        if self.creative_provider_config_id:
            defaults = {
                "creative_source_type": "provider_api",
                "creative_selection_mode": "adaptive_profit_weighted",
            }
            for name in defaults.keys() - self.model_fields_set:
                setattr(self, name, defaults[name])
        return self


class SupplyView(View):
    type: CampaignType
    creative_source_type: SourceType
    creative_provider_config_id: UUID | None
    creative_provider_config_name: str | None
    creative_provider_feed: str
    creative_sync_interval: int | None
    creative_sync_status: RunStatus | None = Field(description="Of the latest sync.")
    dsp_config_ids: list[UUID]
    dsp_floor_cpm: Money


def latest_sync(column: Any, *conditions: Any) -> Expression:
    """Of the enclosing query's campaign, with its present provider."""
    own = select(column).where(
        col(ProviderSync.campaign_id) == Campaign.id,
        col(ProviderSync.config_id) == Campaign.creative_provider_config_id,
        *conditions,
    )
    newest = own.order_by(col(ProviderSync.created_at).desc()).limit(1)
    return newest.correlate_except(ProviderSync).scalar_subquery()


def supply_columns() -> dict[str, Expression]:
    return {
        "creative_provider_config_name": name_of(ProviderConfig, Campaign.creative_provider_config_id),
        "creative_sync_status": latest_sync(ProviderSync.status),
    }


async def require_allowed_interval(session: AsyncSession, seconds: int, field: str) -> None:
    if seconds < (least := (await read_settings(session)).min_sync_interval):
        raise Invalid(f"The system's settings allow a sync every {least} seconds at most.", field=field)


async def check_supply(session: AsyncSession, campaign: Campaign, previous: Mapping[str, Any]) -> None:
    config_id = campaign.creative_provider_config_id
    if "creative_provider_config_id" in previous and "creative_source_type" not in previous:
        campaign.creative_source_type = "provider_api" if config_id else "manual"
    if campaign.creative_source_type == "provider_api":
        if config_id is None:
            raise Invalid("Choose the provider to sync from.", field="creative_provider_config_id")
        if not campaign.creative_provider_feed and any(name.startswith("creative_") for name in previous):
            config = await session.get_one(ProviderConfig, config_id)
            if "{feed}" in config.endpoint_config["url"]:
                raise Invalid(
                    "This provider's URL has {feed}. Say what fills it.", field="creative_provider_feed"
                )
    if "creative_sync_interval" in previous and campaign.creative_sync_interval:
        await require_allowed_interval(session, campaign.creative_sync_interval, "creative_sync_interval")
    if "dsp_config_ids" in previous:
        await require_existing(
            session, table_of(DspConfig), [*map(UUID, campaign.dsp_config_ids)], "dsp_config_ids"
        )
    if campaign.type == "dsp" and not campaign.dsp_config_ids:
        raise Invalid("Choose at least one DSP to ask.", field="dsp_config_ids")
    # A message that was written for chosen people must not become one for everybody, nor the reverse.
    was_or_is_custom = previous.get("type") and "custom" in (previous["type"], campaign.type)
    if was_or_is_custom and await session.scalar(
        select(col(Launch.id)).filter_by(campaign_id=campaign.id).limit(1)
    ):
        raise Conflict(
            "A campaign that has been sent cannot change to or from custom. Clone it.", field="type"
        )
