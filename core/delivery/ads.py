"""What a notification shows, whether it comes from a creative or from an auction."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from core.delivery.catalog import CampaignEntry
from core.delivery.identity import Delivery
from core.security.client_address import Address
from models.dsp import Sale

# Stands for the creative of a push that only an auction can fill.
NO_CREATIVE = "00000000-0000-0000-0000-000000000000"


@dataclass(frozen=True)
class Caller:
    """The browser that is asking."""

    address: Address
    user_agent: str


@dataclass(frozen=True)
class Ad:
    """Its impressions and clicks are reported under `creative_id`."""

    creative_id: str
    title: str
    body: str = ""
    icon: str | None = None
    image: str | None = None
    badge: str | None = None
    buttons: Sequence[str] = ()
    vibration: Sequence[int] = ()
    sale: Sale | None = None


class Auction(Protocol):
    async def ad_for(self, delivery: Delivery, entry: CampaignEntry, caller: Caller) -> Ad | None:
        """The winner, or None for the campaign's own creatives. Asked again, it must answer the same."""
