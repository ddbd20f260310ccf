"""A campaign's own caps per subscriber.

The snapshot applies them. That is exact because a launch pushes a subscriber once, and the campaign's
next launch to that subscriber cannot start until every first attempt of this one is in ClickHouse.
"""

from datetime import datetime

from sqlmodel import select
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
            WHERE launch IN {{own_launches:Array(UInt32)}} AND at >= toDateTime({since:d}) AND {WAS_TRIED}
            GROUP BY subscriber_id HAVING count() >= {cap:d}
        )"""
        for cap, since in periods
        if cap
    ]
    if not clauses:
        return Condition()
    numbers = await session.exec(select(Launch.number).where(Launch.campaign_id == campaign.id))
    return Condition(" AND ".join(clauses), {"own_launches": list(numbers)})
