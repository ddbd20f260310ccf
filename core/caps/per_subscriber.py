"""A campaign's own caps per subscriber.

The snapshot applies them. That is exact because a launch pushes a subscriber once, and the campaign's
next launch to that subscriber cannot start until every first attempt of this one is in ClickHouse.
"""

from datetime import datetime

from sqlmodel import func, select
from sqlmodel.ext.asyncio.session import AsyncSession

from ch_schema.rows import WAS_TRIED
from core.audiences.sql import Condition
from core.campaigns.resource import CampaignView
from core.caps.clock import local_time
from core.system.settings import SystemSettings
from models.launches import Launch


async def under_frequency_caps(
    session: AsyncSession, campaign: CampaignView, settings: SystemSettings, now: datetime
) -> Condition:
    today = local_time(campaign.timezone or settings.default_timezone, int(now.timestamp())).day_start
    periods = [(campaign.frequency_caps.total, 0), (campaign.frequency_caps.daily, today)]
    clauses = [
        f"""subscriber_id NOT IN (
            SELECT subscriber_id FROM push_attempts FINAL
            PREWHERE launch >= {{first_launch:UInt32}} AND campaign_id = {{capped_campaign:UUID}}
            WHERE at >= toDateTime({since:d}) AND {WAS_TRIED}
            GROUP BY subscriber_id HAVING count() >= {cap:d}
        )"""
        for cap, since in periods
        if cap
    ]
    if not clauses:
        return Condition()
    first = await session.scalar(select(func.min(Launch.number)).where(Launch.campaign_id == campaign.id))
    if first is None:
        return Condition()
    return Condition(" AND ".join(clauses), {"first_launch": first, "capped_campaign": campaign.id})
