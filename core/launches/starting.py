"""Starting a launch, by hand or from a schedule."""

from uuid import UUID

from sqlmodel import col, select
from sqlmodel.ext.asyncio.session import AsyncSession

from core.audiences.selection import freeze_segments
from core.audit.recording import record_audit
from core.best_time.checks import require_broadcasting
from core.campaigns.resource import CAMPAIGNS
from core.delivery.catalog import CampaignEntry, load_campaign
from core.errors import Conflict
from core.launches.chosen import ChosenSubscribers
from core.launches.control import label_of, needing_temporal, start_workflow
from core.launches.narrowing import Narrowing
from core.launches.resource import LAUNCHES
from core.resources.context import Context
from core.stores import Stores
from models.base import utc_now
from models.launch_status import BUSY_STATUSES
from models.launches import BROADCAST, Launch


async def start_launch(
    stores: Stores,
    context: Context,
    campaign_id: UUID,
    idempotency_key: str | None = None,
    zones: list[str] | None = None,
    narrowing: Narrowing | None = None,
) -> UUID:
    """The workflow starts inside the transaction, so no launch is ever stored without one.

    With `zones`, only the subscribers in those time zones are reached. With `narrowing`, only those that
    it admits are, and the launch neither waits for the campaign's others nor holds them up.
    """
    session = context.session
    [campaign] = await CAMPAIGNS.lock(context, [campaign_id])
    key = f"{campaign_id}:{idempotency_key}" if idempotency_key else None
    if key and (earlier := await session.scalar(select(Launch.id).where(Launch.idempotency_key == key))):
        return earlier
    entry = await load_campaign(session, str(campaign_id))
    named = narrowing and (isinstance(narrowing, ChosenSubscribers) or narrowing.makes_up_for())
    if campaign.type == "custom" and not named:
        raise Conflict(
            "A custom campaign goes only to subscribers that a call names.", code="custom_campaign"
        )
    if narrowing:
        require_sendable(entry)
    else:
        await require_launchable(session, entry, zones)
    segments = await freeze_segments(session, entry.campaign.filters)
    await CAMPAIGNS.change(context, campaign, {"status": "active"})
    launch = Launch(
        campaign_id=campaign_id, filters=campaign.filters, segments=segments, zones=zones, idempotency_key=key
    )
    if narrowing:
        launch.kind, launch.routine = narrowing.kind, narrowing.routine
        launch.narrowing = narrowing.model_dump(mode="json")
    await context.take_turn(f"launch {launch.id}")
    session.add(launch)
    view = await LAUNCHES.get(session, launch.id)
    if not launch.routine:
        record_audit(context, "start", "launch", view.id, label_of(view), after=view)
    with needing_temporal("Nothing was launched."):
        await start_workflow(stores, view)
    return view.id


def require_sendable(entry: CampaignEntry) -> None:
    campaign = entry.campaign
    if campaign.status not in ("draft", "active"):
        raise Conflict(f"This campaign is {campaign.status}. Make it active first.", code="campaign_inactive")
    if campaign.expires_at and campaign.expires_at <= utc_now():
        raise Conflict("This campaign has expired. Move or clear its expiry first.", code="campaign_expired")
    if not entry.has_something_to_show(utc_now()):
        which = "fixed or fallback creative" if campaign.creative_selection_mode == "fixed" else "creative"
        raise Conflict(f"This campaign has no {which} that is active now.", code="no_active_creative")


async def require_launchable(
    session: AsyncSession, entry: CampaignEntry, zones: list[str] | None = None
) -> None:
    require_broadcasting(entry.campaign.sequence_id, entry.campaign.best_time)
    require_sendable(entry)
    others = select(Launch).filter_by(campaign_id=entry.campaign.id, kind=BROADCAST)
    for other in await session.exec(others.where(col(Launch.status).in_(BUSY_STATUSES))):
        if zones is None or other.zones is None or not set(zones).isdisjoint(other.zones):
            message = (
                f"Launch #{other.number} of this campaign is {other.status}. Let it finish, or cancel it."
            )
            raise Conflict(message, code="launch_running")
