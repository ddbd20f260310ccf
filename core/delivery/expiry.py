"""When a push is no longer worth sending. Times are Unix seconds."""

import math

from core.delivery.catalog import CampaignEntry

CONTENT_EXPIRED = "content_expired"
TOO_LATE = "too_late"


def content_ends(entry: CampaignEntry) -> float:
    """The campaign's expiry, or the end of its last creative if that is sooner. Infinite if neither comes."""
    campaign = entry.campaign
    ends = [it.valid_to for it in entry.creatives.values() if it.state == "active"]
    last = max((end.timestamp() if end else math.inf for end in ends), default=math.inf)
    return min(
        campaign.expires_at.timestamp() if campaign.expires_at else math.inf,
        math.inf if entry.asks_bidders else last,
    )


def staleness(entry: CampaignEntry, send_until: int, now: float) -> str:
    """The reason to drop a launch's pushes, if there is one. `send_until` is 0 for no deadline."""
    if now >= content_ends(entry):
        return CONTENT_EXPIRED
    return TOO_LATE if 0 < send_until <= now else ""
