"""What a launch would do if it went out now: how many each exclusion and each cap would remove."""

from collections import Counter
from uuid import UUID

from pydantic import Field
from sqlmodel import select
from sqlmodel.ext.asyncio.session import AsyncSession

from core.audiences.cap_forecast import ENDING_REASONS, Group, Spent, forecast_caps
from core.audiences.estimate import SendTime, send_time
from core.audiences.refusals import refusals_at_sending
from core.audiences.selection import Selection
from core.audiences.sql import Condition, all_of
from core.caps.counters import CampaignCounters
from core.caps.limits import Caps
from core.caps.per_subscriber import under_frequency_caps
from core.caps.rebuilding import BUILT, sum_campaign
from core.delivery.catalog import CampaignEntry, load_campaign
from core.errors import Conflict
from core.launches.starting import require_launchable
from core.resources.fields import View
from core.resources.names import look_up
from core.stores import Stores, clickhouse
from core.suppressions.matching import load_suppressed
from core.system.settings import read_settings
from models.base import utc_now
from models.launches import Launch
from models.segments import Segment

_SEGMENT = "exclude.segment_ids."


class Removal(View):
    reason: str = Field(description="`exclude.` and a criterion, `frequency_caps`, or a report's reason.")
    segment_name: str | None = None
    subscribers: int


class LaunchPreview(View):
    """Each subscriber counts once, under the first thing that removes it."""

    matching: int = Field(description="Active subscribers who meet the criteria to include.")
    left_out: list[Removal] = Field(description="These never enter the launch.")
    audience_total: int
    skipped: list[Removal] = Field(description="These enter it, and are not pushed.")
    recipients: int
    send_time: SendTime
    obstacle: str | None = Field(description="Why a launch would be refused or held now.")


async def preview_launch(stores: Stores, session: AsyncSession, campaign_id: UUID) -> LaunchPreview:
    entry, settings = await load_campaign(session, str(campaign_id)), await read_settings(session)
    campaign, now = entry.campaign, utc_now()
    compiled = await Selection(campaign.filters, campaign.id, campaign.publisher_id).compile(session)
    left_out = {f"exclude.{name}": condition for name, condition in compiled.exclusions.items()}
    if suppressed := await load_suppressed(session):
        left_out["suppressed"] = suppressed.condition()
    if campaign.frequency_caps.daily or campaign.frequency_caps.total:
        left_out["frequency_caps"] = ~await under_frequency_caps(session, campaign, settings, now)
    refusals = await refusals_at_sending(session, campaign, settings, int(now.timestamp()))
    removed, groups, services = await _count(stores, compiled.included, left_out | refusals, campaign.caps)

    counters = CampaignCounters(entry, settings, int(now.timestamp()))
    spent = await _spent(stores, session, entry, counters)
    capped = forecast_caps(groups, counters, [str(it.id) for it in entry.offered(now)], spent)
    skipped = {reason: removed[reason] for reason in refusals} | capped
    audience_total = groups.total() + sum(removed[reason] for reason in refusals)
    recipients = audience_total - sum(skipped.values())
    reached = {service: size * recipients / groups.total() for service, size in services.items()}
    names = await look_up(session, Segment, "id", "name", campaign.filters.exclude.segment_ids)
    segment_names = {f"{_SEGMENT}{id}": name for id, name in names.items()}
    return LaunchPreview(
        matching=groups.total() + removed.total(),
        left_out=[
            Removal(reason=it, segment_name=segment_names.get(it), subscribers=removed[it]) for it in left_out
        ],
        audience_total=audience_total,
        skipped=[Removal(reason=reason, subscribers=count) for reason, count in skipped.items() if count],
        recipients=recipients,
        send_time=await send_time(stores, session, campaign, reached, audience_total, _going(groups, capped)),
        obstacle=await _obstacle(session, entry, settings.sending_paused),
    )


def _going(groups: Counter[Group], capped: dict[str, int]) -> float:
    """The part of its audience that a launch goes through before a cap ends it."""
    return 1 - sum(capped.get(reason, 0) for reason in ENDING_REASONS) / max(groups.total(), 1)


async def _count(
    stores: Stores, included: Condition, removals: dict[str, Condition], caps: Caps
) -> tuple[Counter[str], Counter[Group], Counter[tuple[str, str]]]:
    """In one pass: those removed, by reason, and the rest, by what caps tell apart and by push service."""
    steps = "".join(f"{condition.sql}, {number}, " for number, condition in enumerate(removals.values(), 1))
    publisher = "publisher_id" if caps.each_publisher or caps.publishers else "defaultValueOfTypeName('UUID')"
    country = "country" if caps.each_country or caps.countries else "''"
    channel = "channel" if caps.each_channel or caps.channels else "''"
    sql = f"""
        SELECT {f"multiIf({steps}0)" if steps else "toUInt8(0)"} AS step,
            {publisher} AS its_publisher, {country} AS its_country, {channel} AS its_channel,
            provider, origin, count()
        FROM subscribers_current FINAL WHERE {included.sql}
        GROUP BY step, its_publisher, its_country, its_channel, provider, origin
    """
    parameters = all_of([included, *removals.values()]).parameters
    rows = await clickhouse.select(stores, tuple[int, str, str, str, str, str, int], sql, parameters)
    reasons = list(removals)
    removed: Counter[str] = Counter()
    groups: Counter[Group] = Counter()
    services: Counter[tuple[str, str]] = Counter()
    for step, publisher, country, channel, provider, origin, size in rows:
        if step:
            removed[reasons[step - 1]] += size
        else:
            groups[publisher, country, channel] += size
            services[provider, origin] += size
    return removed, groups, services


async def _spent(
    stores: Stores, session: AsyncSession, entry: CampaignEntry, counters: CampaignCounters
) -> Spent:
    if await stores.redis.hexists(counters.lifetime_key, BUILT):
        return {
            (key, field.decode()): int(count)
            for key in (counters.lifetime_key, counters.day_key)
            async for field, count in stores.redis.hscan_iter(key, count=1000)
        }
    if not await session.scalar(select(Launch.id).where(Launch.campaign_id == entry.campaign.id).limit(1)):
        return {}
    # Redis has lost them, and the next launch will rebuild them from these sums.
    return {(it.key, it.field): count for it, count in (await sum_campaign(stores, entry, counters)).items()}


async def _obstacle(session: AsyncSession, entry: CampaignEntry, sending_paused: bool) -> str | None:
    try:
        await require_launchable(session, entry)
    except Conflict as refusal:
        return refusal.message
    return "All sending is paused. A launch would wait until it is resumed." if sending_paused else None
