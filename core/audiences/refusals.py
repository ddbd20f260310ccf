"""Whom the senders would refuse right now, as conditions for a preview, in the order that they check."""

from sqlmodel import select
from sqlmodel.ext.asyncio.session import AsyncSession

from ch_schema.rows import WAS_TRIED
from core.audiences.selection import in_zones
from core.audiences.sql import Condition
from core.campaigns.resource import CampaignView
from core.caps.clock import is_quiet, local_time
from core.subscribers.zones import all_zones
from core.system.settings import SystemSettings
from models.vapid_keys import VapidKey

_TRIED = f"SELECT subscriber_id FROM push_attempts FINAL WHERE {WAS_TRIED}"
_AT_DAILY_CAP = f"""subscriber_id IN (
    {_TRIED} AND at >= toDateTime({{earliest_day:UInt32}}) AND toUnixTimestamp(at) >= transform(
        profile.timezone, {{day_zones:Array(String)}}, {{day_starts:Array(UInt32)}}, {{utc_day:UInt32}}
    )
    GROUP BY subscriber_id HAVING count() >= {{daily_cap:UInt32}}
)"""
_IN_GAP = f"subscriber_id IN ({_TRIED} AND at > toDateTime({{gap_start:UInt32}}))"


async def refusals_at_sending(
    session: AsyncSession, campaign: CampaignView, settings: SystemSettings, now: int
) -> dict[str, Condition]:
    refusals = {}
    if revoked := list(await session.exec(select(VapidKey.id).where(VapidKey.status == "revoked"))):
        refusals["key_revoked"] = Condition("vapid_key_id IN {revoked:Array(UUID)}", {"revoked": revoked})
    if asleep := in_quiet_hours(campaign, settings, now):
        refusals["quiet_hours"] = asleep
    if settings.subscriber_daily_cap:
        starts = {zone: local_time(zone, now).day_start for zone in all_zones()}
        parameters = {
            "earliest_day": min(starts.values()),
            "day_zones": list(starts),
            "day_starts": list(starts.values()),
            "utc_day": starts["UTC"],
            "daily_cap": settings.subscriber_daily_cap,
        }
        refusals["subscriber_daily_cap"] = Condition(_AT_DAILY_CAP, parameters)
    if gap := settings.subscriber_gap_minutes * 60:
        refusals["subscriber_gap"] = Condition(_IN_GAP, {"gap_start": now - gap})
    return refusals


def in_quiet_hours(campaign: CampaignView, settings: SystemSettings, now: int) -> Condition | None:
    if not (quiet := campaign.quiet_hours):
        return None
    fixed = None if quiet.zone == "subscriber" else campaign.timezone or settings.default_timezone
    return in_zones([zone for zone in all_zones() if is_quiet(fixed or zone, quiet.start, quiet.end, now)])
