from collections.abc import Mapping
from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from pydantic import Field
from sqlalchemy import and_, func, update
from sqlmodel import col

from core.audiences.filters import AudienceFilters, AudienceFiltersView
from core.audiences.references import check_filters, describe_filters_naming
from core.best_time.checks import check_best_time
from core.best_time.settings import BestTime
from core.caps.limits import Caps, FrequencyCaps, QuietHours, scale_caps
from core.errors import Conflict
from core.providers.supply import CampaignType, Supply, SupplyView, check_supply, supply_columns
from core.resources.context import Context
from core.resources.fields import Name, RecordView, Text, Timestamp, TimeZone, patch_of
from core.resources.listing import Expression, Filters, any_of, count_of, name_of, table_of
from core.resources.references import describe_rows, require_existing
from core.resources.resource import Resource
from core.rotation.settings import RotationSettings, SelectionMode, check_rotation
from models.base import utc_now
from models.campaigns import Campaign, Creative
from models.launch_status import ENDED_STATUSES
from models.launches import Launch
from models.publishers import Publisher
from models.schedules import Schedule

CampaignStatus = Literal["draft", "active", "paused", "completed", "archived"]
Urgency = Literal["very-low", "low", "normal", "high"]

MAX_TTL_SECONDS = 28 * 86_400


class CampaignCreate(Supply):
    name: Name
    description: Text = ""
    status: CampaignStatus = "draft"
    publisher_id: UUID | None = Field(None, description="Reach only this publisher's subscribers.")
    filters: AudienceFilters = Field(default_factory=AudienceFilters, description="Replaced as a whole.")
    ttl_seconds: int = Field(
        86_400, ge=1, le=MAX_TTL_SECONDS, description="How long a push waits for an offline browser."
    )
    urgency: Urgency = "normal"
    timezone: TimeZone | None = Field(None, description="Of its caps' days and hours. Default: the system's.")
    caps: Caps = Field(default_factory=Caps, description="Replaced as a whole.")
    frequency_caps: FrequencyCaps = Field(default_factory=FrequencyCaps)
    quiet_hours: QuietHours | None = None
    rate_per_second: int = Field(0, ge=0, le=1_000_000, description="Hold a launch to this. 0 is unlimited.")
    spread_seconds: int = Field(0, ge=0, le=7 * 86_400, description="Spread a launch evenly over this long.")
    expires_at: Timestamp | None = Field(None, description="What has not been pushed by then is dropped.")
    best_time: BestTime | None = Field(None, description="Sends daily while active. Replaced as a whole.")
    creative_selection_mode: SelectionMode = "weighted_random"
    rotation: RotationSettings = Field(default_factory=RotationSettings, description="Replaced as a whole.")


class CampaignView(SupplyView, RecordView):
    name: str
    description: str
    status: CampaignStatus
    publisher_id: UUID | None
    publisher_name: str | None
    filters: AudienceFiltersView
    ttl_seconds: int
    urgency: Urgency
    timezone: str | None
    caps: Caps
    frequency_caps: FrequencyCaps
    quiet_hours: QuietHours | None
    rate_per_second: int
    spread_seconds: int
    expires_at: datetime | None
    best_time: BestTime | None
    best_time_since: datetime | None
    sequence_id: UUID | None = Field(description="Set if it is or was a step of that sequence.")
    creative_selection_mode: SelectionMode
    rotation: RotationSettings
    creative_count: int = Field(description="Creatives that are not archived.")


class CampaignFilters(Filters):
    status: list[CampaignStatus] = any_of()
    publisher_id: list[UUID] = any_of()
    type: list[CampaignType] = any_of()
    creative_provider_config_id: list[UUID] = any_of()


class Campaigns(Resource[Campaign, CampaignView]):
    noun = "campaign"
    model = Campaign
    view = CampaignView
    filters = CampaignFilters
    searched = ("name", "description", "publisher_name")
    create_input = CampaignCreate
    update_input = patch_of(CampaignCreate)
    deletable = True

    def computed(self) -> Mapping[str, Expression]:
        return {
            **supply_columns(),
            "publisher_name": name_of(Publisher, Campaign.publisher_id),
            "creative_count": count_of(
                Creative, Creative.campaign_id == Campaign.id, Creative.status != "archived"
            ),
        }

    async def check(self, context: Context, record: Campaign, previous: Mapping[str, Any]) -> None:
        await check_supply(context.session, record, previous)
        if "filters" in previous:
            await check_filters(context.session, AudienceFilters.model_validate(record.filters))
        if "rotation" in previous or "creative_selection_mode" in previous:
            await check_rotation(context.session, record)
        await check_best_time(context.session, record, previous)
        if "caps" in previous:
            capped = list(Caps.model_validate(record.caps).publishers)
            await require_existing(context.session, table_of(Publisher), capped, "caps.publishers")
        if "status" in previous and record.status == "archived":
            unfinished = and_(col(Launch.campaign_id) == record.id, col(Launch.status).not_in(ENDED_STATUSES))
            if running := await describe_rows(context.session, table_of(Launch), unfinished):
                message = f"This campaign has unfinished {running[0]}. Cancel them or let them finish."
                raise Conflict(message, code="in_use", field="status")
        if "status" in previous:
            # Slots that came while the campaign was not active are not made up for.
            now, own = utc_now(), update(Schedule).filter_by(campaign_id=record.id)
            settled_until = func.greatest(Schedule.settled_until, now)
            await context.session.exec(own.values(settled_until=settled_until, check_at=now))

    async def dependants(self, context: Context, record: Campaign) -> list[str]:
        naming = await describe_filters_naming(context.session, record.id)
        return await super().dependants(context, record) + naming

    async def archive(self, context: Context, id: UUID) -> CampaignView:
        [campaign] = await self.lock(context, [id])
        return await self.change(context, campaign, {"status": "archived"}, "archive")

    async def scale(self, context: Context, id: UUID, percent: int) -> CampaignView:
        [campaign] = await self.lock(context, [id])
        caps = scale_caps(Caps.model_validate(campaign.caps), percent)
        return await self.change(context, campaign, {"caps": caps.model_dump(mode="json")}, "scale")


CAMPAIGNS = Campaigns()
