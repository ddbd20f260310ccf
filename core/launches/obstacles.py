"""What keeps a launch from going on."""

import asyncio
import time

from core.campaigns.creatives import CreativeView
from core.caps.counters import CampaignCounters, exhausted, with_room
from core.delivery.catalog import CampaignEntry, Catalog
from core.delivery.expiry import staleness
from core.launches.live_state import LiveState
from core.stores import Stores
from core.system.settings import StoredSettings
from models.base import utc_now
from models.workflows import Obstacle, Snapshot

LOST = Obstacle("lost", "Redis lost this launch's claims, so it stopped rather than push anyone twice.")

_WATCH_STEP_SECONDS = 0.25


def hold_reason(entry: CampaignEntry | None, settings: StoredSettings) -> str:
    """Senders look at this themselves, so that it takes effect without the workflow."""
    if settings.sending_paused:
        return "All sending is paused."
    if entry is None or entry.campaign.status != "active":
        return f"The campaign is {entry.campaign.status if entry else 'gone'}."
    return "" if entry.has_something_to_show(utc_now()) else "The campaign has no active creative."


async def find_obstacle(stores: Stores, catalog: Catalog, snapshot: Snapshot) -> Obstacle | None:
    flags = await LiveState(stores.redis, snapshot.number).flags()
    if not flags.is_open:
        return LOST
    if flags.halt:
        return Obstacle("halted", flags.halt)
    entry = await catalog.campaigns.get(snapshot.campaign_id)
    if entry and staleness(entry, snapshot.send_until, time.time()):
        # Nothing more will be pushed, and the launch goes on only to count the rest as dropped.
        return None
    held = hold_reason(entry, await catalog.settings())
    return Obstacle("held", held) if held else None


async def watch(
    stores: Stores, catalog: Catalog, snapshot: Snapshot, held: str, seconds: float
) -> Obstacle | None:
    """Wait until the obstacle is other than the hold `held`, or the time is up."""
    deadline = time.monotonic() + seconds
    expected = Obstacle("held", held) if held else None
    while (
        found := await find_obstacle(stores, catalog, snapshot)
    ) == expected and time.monotonic() < deadline:
        await asyncio.sleep(_WATCH_STEP_SECONDS)
    return found


async def uncapped_creatives(
    stores: Stores, entry: CampaignEntry, counters: CampaignCounters
) -> list[CreativeView] | Obstacle:
    """The creatives that caps still allow, or why there are none."""
    if full := await exhausted(stores.redis, counters.whole()):
        return Obstacle("capped", f"Stopped at the campaign's {full[0].reason.replace('_', ' ')}.")
    allowed = await with_room(stores.redis, counters, entry.offered(utc_now()))
    if allowed or entry.asks_bidders:
        return allowed
    return Obstacle("capped", "Stopped because every creative is at its cap.")
