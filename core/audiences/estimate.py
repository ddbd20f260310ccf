"""How many subscribers some filters select, and how long sending to them would take."""

import math
from collections.abc import Mapping
from uuid import UUID

from pydantic import Field
from sqlmodel import col, select
from sqlmodel.ext.asyncio.session import AsyncSession

from core.audiences.filters import AudienceFilters
from core.audiences.selection import Selection
from core.campaigns.resource import CAMPAIGNS, CampaignView
from core.resources.fields import Input, View, omittable
from core.stores import Stores, clickhouse
from core.system.settings import read_settings
from models.campaigns import Campaign
from models.launches import Launch

# Pushes a second, until this installation has had a launch large enough to measure.
ASSUMED_SPEED = 5000
_MEASURABLE_AUDIENCE = 10_000
_SPEED = "SELECT count(), uniqExact(at) FROM push_attempts WHERE launch = {launch:UInt32} AND attempt = 1"

# Recipients by provider and origin.
Services = Mapping[tuple[str, str], float]


class EstimateRequest(Input):
    filters: AudienceFilters = Field(default_factory=AudienceFilters)
    campaign_id: UUID | None = Field(None, description="Gives the pace, the publisher and `this_campaign`.")
    publisher_id: UUID | None = omittable("In place of the campaign's.")


class SendTime(View):
    seconds: int = Field(description="For first attempts, without retries.")
    limited_by: str = Field(
        description="`measured_speed`, `assumed_speed`, `rate_per_second`, `spread_seconds` or a provider."
    )


class Estimate(View):
    subscribers: int = Field(description="Before any cap.")
    send_time: SendTime


async def estimate_audience(stores: Stores, session: AsyncSession, request: EstimateRequest) -> Estimate:
    campaign = await CAMPAIGNS.get(session, request.campaign_id) if request.campaign_id else None
    own_publisher = campaign and "publisher_id" not in request.model_fields_set
    publisher_id = campaign.publisher_id if campaign and own_publisher else request.publisher_id
    condition = await Selection(request.filters, request.campaign_id, publisher_id).condition(session)
    sql = (
        f"SELECT provider, origin, count() FROM subscribers_current FINAL WHERE {condition.sql} GROUP BY ALL"
    )
    rows = await clickhouse.select(stores, tuple[str, str, int], sql, condition.parameters)
    services = {(provider, origin): size for provider, origin, size in rows}
    total = sum(services.values())
    return Estimate(subscribers=total, send_time=await send_time(stores, session, campaign, services, total))


async def send_time(
    stores: Stores,
    session: AsyncSession,
    campaign: CampaignView | None,
    services: Services,
    audience: int,
    share: float = 1,
) -> SendTime:
    """The launch ends after `share` of its audience. Until then those who are skipped take their turn too."""
    speed, paced = await _measured_speed(stores, session), audience * share
    bounds = [(paced / (speed or ASSUMED_SPEED), "measured_speed" if speed else "assumed_speed")]
    if campaign and campaign.rate_per_second:
        bounds.append((paced / campaign.rate_per_second, "rate_per_second"))
    if campaign and campaign.spread_seconds and paced:
        bounds.append((campaign.spread_seconds * share, "spread_seconds"))
    for limited, rate in (await read_settings(session)).provider_rate_limits.items():
        bounds += [(size / rate, limited) for (it, _), size in services.items() if rate and it == limited]
    seconds, cause = max(bounds, key=lambda bound: bound[0])
    return SendTime(seconds=math.ceil(seconds), limited_by=cause)


async def _measured_speed(stores: Stores, session: AsyncSession) -> float | None:
    """Of the latest large launch that nothing paced, over the seconds in which it was sending."""
    unpaced = select(Launch.number).join(Campaign).filter_by(rate_per_second=0, spread_seconds=0)
    large = unpaced.where(Launch.status == "completed", col(Launch.audience_total) >= _MEASURABLE_AUDIENCE)
    number = await session.scalar(large.order_by(col(Launch.number).desc()).limit(1))
    if number is None:
        return None
    [(attempts, seconds)] = await clickhouse.select(stores, tuple[int, int], _SPEED, {"launch": number})
    return attempts / seconds if attempts >= _MEASURABLE_AUDIENCE else None
