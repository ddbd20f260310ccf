"""What a DSP is offered and what it answers, whatever its protocol."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal, InvalidOperation
from typing import Any, NamedTuple
from urllib.parse import quote

from core.partners.documents import link_of, shortened, text_of
from models.dsp import DspEventKind, Offer, Pricing, Sale
from models.messages import Profile

MAX_BIDS = 20
FEED_MACROS = (
    *(
        "request_id",
        "ip",
        "user_agent",
        "language",
        "country",
        "subscriber_id",
        "subscribed_at",
        "subscribed_on",
    ),
    *("days", "source_id", "subid", "domain", "device", "os", "browser", "floor"),
)

_TITLE_LENGTH, _BODY_LENGTH = 200, 500
_MAX_NOTICES = 10
_PRICE_STEP = Decimal("0.000001")


@dataclass(frozen=True)
class Opportunity:
    """One notification to fill. `user_id` differs from DSP to DSP."""

    request_id: str
    ip: str
    user_agent: str
    user_id: str
    profile: Profile
    days: int
    domain: str
    floor: Decimal
    is_test: bool = False


class BidRequest(NamedTuple):
    method: str
    headers: Mapping[str, str] = {}
    body: bytes | None = None


@dataclass(frozen=True)
class Bid:
    """Not yet checked. `price` is 0 if it was not a number."""

    offer: Offer
    advertisers: Sequence[str] = field(default=())

    @property
    def price(self) -> Decimal:
        return self.offer.sale.price


def price_of(value: Any) -> Decimal:
    try:
        price = Decimal(text_of(value)[:40].replace(",", ".")).quantize(_PRICE_STEP)
    except InvalidOperation:
        return Decimal(0)
    return price if price.is_finite() else Decimal(0)


def _link(value: Any) -> str:
    """Escaped as a browser would, since it goes into a header."""
    return quote(link_of(value), safe="%/:?#[]@!$&'()*+,;=|")


def make_offer(
    pricing: Pricing, currency: str, given: Mapping[str, Any], notices: Mapping[DspEventKind, Sequence[Any]]
) -> Offer:
    """`given` has price, url, title, body, icon and image, as the DSP wrote them."""
    # A URL that is listed twice, as old and new trackers often are, is called once.
    links = {kind: list(dict.fromkeys(filter(None, map(_link, urls)))) for kind, urls in notices.items()}
    return Offer(
        Sale(pricing, price_of(given["price"]), currency, _link(given["url"])),
        title=shortened(text_of(given["title"]), _TITLE_LENGTH),
        body=shortened(text_of(given["body"]), _BODY_LENGTH),
        icon=_link(given["icon"]),
        image=_link(given["image"]),
        notices={kind: urls[:_MAX_NOTICES] for kind, urls in links.items() if urls},
    )
