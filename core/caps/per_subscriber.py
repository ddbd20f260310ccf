"""A campaign's own caps per subscriber.

The snapshot applies them. That is exact because a launch pushes a subscriber once, a campaign's snapshots
are taken one at a time, and a place in a launch that is still sending counts as a push.
"""

from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

from sqlmodel import col, func, select
from sqlmodel.ext.asyncio.session import AsyncSession

from ch_schema.rows import WAS_TRIED
from core.audiences.history import HORIZON, summed_before_horizon
from core.audiences.sql import Condition
from core.campaigns.resource import CampaignView
from core.caps.clock import local_time
from core.system.settings import SystemSettings
from models.launch_status import BUSY_STATUSES
from models.launches import Launch


async def under_frequency_caps(
    session: AsyncSession,
    campaign: CampaignView,
    settings: SystemSettings,
    now: datetime,
    launch_id: UUID | None = None,
    uncounted: Sequence[int] = (),
) -> Condition:
    """The pushes of the launches in `uncounted` are being made up for."""
    today = local_time(campaign.timezone or settings.default_timezone, int(now.timestamp())).day_start
    periods = [(campaign.frequency_caps.total, 0), (campaign.frequency_caps.daily, today)]
    if not any(cap for cap, _ in periods):
        return Condition()
    first = await session.scalar(select(func.min(Launch.number)).where(Launch.campaign_id == campaign.id))
    if first is None:
        return Condition()
    others = select(Launch.number).where(Launch.campaign_id == campaign.id, Launch.id != launch_id)
    busy = list(await session.exec(others.where(col(Launch.status).in_(BUSY_STATUSES))))
    # A busy launch's recipient can be in both tables. Plain counting takes less memory.
    pushes = "uniqExactIf(launch, summed = 0)" if busy else "countIf(summed = 0)"
    own = "campaign_id = {capped_campaign:UUID}"
    clauses = [
        f"""subscriber_id NOT IN (
            SELECT subscriber_id FROM (
                SELECT subscriber_id, launch, 0 AS summed FROM push_attempts FINAL
                PREWHERE launch >= {{first_launch:UInt32}} AND {own}
                WHERE at >= toDateTime({since:d}) AND at >= {HORIZON} AND {WAS_TRIED}
                    AND launch NOT IN {{uncounted:Array(UInt32)}}
                UNION ALL
                SELECT subscriber_id, 0, times {summed_before_horizon("sent", own, str(since))}
                UNION ALL
                SELECT subscriber_id, launch, 0 FROM campaign_audience WHERE launch IN {{busy:Array(UInt32)}}
            )
            GROUP BY subscriber_id HAVING {pushes} + sum(summed) >= {cap:d}
        )"""
        for cap, since in periods
        if cap
    ]
    parameters = {
        "first_launch": first,
        "capped_campaign": campaign.id,
        "busy": busy,
        "uncounted": [*uncounted],
    }
    return Condition(" AND ".join(clauses), parameters)
