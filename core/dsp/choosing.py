"""Which bid wins. Prices per click and per thousand are compared by what 1,000 impressions would earn."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import ROUND_UP, Decimal
from functools import cached_property
from typing import Literal, NamedTuple, cast

from core.creatives.compliance import Rules
from core.dsp.bids import Bid
from core.partners.endpoints import Endpoint
from core.resources.urls import check_web_url
from models.dsp import DspConfig, Pricing

# A DSP's own click rate counts as much as the assumed one after this many impressions.
_ASSUMED_IMPRESSIONS = 1000
# The link is sealed into the notification's own URLs, which proxies limit to 8 KB.
_MAX_URL_BYTES = 4000

Outcome = Literal[
    "won",
    "lost",
    "below_floor",
    "blocked",
    "invalid",
    "no_bid",
    "timeout",
    "error",
    "resting",
    "rate_limited",
]


@dataclass(frozen=True)
class Bidder:
    """`rate` is what one unit of its currency is worth in the reporting currency."""

    config: DspConfig
    secret: str
    rate: Decimal

    @cached_property
    def endpoint(self) -> Endpoint:
        return Endpoint(url=self.config.endpoint_config["url"], auth=self.config.endpoint_config["auth"])

    @property
    def pricing(self) -> Pricing:
        return cast(Pricing, self.config.pricing)


@dataclass(frozen=True)
class Terms:
    """`worth` turns a bidder's price into expected revenue of 1,000 impressions. `floor` is such a price."""

    worth: Decimal
    floor: Decimal
    ceiling: Decimal


class Verdict(NamedTuple):
    outcome: Outcome
    problem: str = ""
    bid: Bid | None = None
    value: Decimal = Decimal(0)


def terms_for(bidder: Bidder, floor_cpm: Decimal, impressions: int, clicks: int) -> Terms:
    config = bidder.config
    assumed_clicks = Decimal(str(config.assumed_ctr)) * _ASSUMED_IMPRESSIONS
    ctr = min(Decimal(1), (clicks + assumed_clicks) / (impressions + _ASSUMED_IMPRESSIONS))
    worth = bidder.rate * (ctr * 1000 if bidder.pricing == "cpc" else 1)
    least = (floor_cpm / worth).quantize(Decimal("0.000001"), ROUND_UP)
    return Terms(worth, max(config.floor, least), config.ceiling)


def judge(bid: Bid, terms: Terms, rules: Rules) -> Verdict:
    """A sound bid has `lost` until it is chosen."""
    if problem := _flaw(bid, terms):
        return Verdict("invalid", problem)
    if bid.price < terms.floor:
        return Verdict("below_floor")
    offer = bid.offer
    if word := rules.banned_word(offer.title) or rules.banned_word(offer.body):
        return Verdict("blocked", f"The compliance rules ban “{word}”.")
    advertisers = (name if "//" in name else f"https://{name}" for name in bid.advertisers)
    notices = (url for urls in offer.notices.values() for url in urls)
    for url in (offer.sale.url, offer.icon, offer.image, *advertisers, *notices):
        if domain := rules.banned_domain(url):
            return Verdict("blocked", f"The compliance rules ban the domain {domain}.")
    return Verdict("lost", bid=bid, value=bid.price * terms.worth)


def best_of(bids: Sequence[Bid], terms: Terms, rules: Rules) -> Verdict:
    """The highest sound one of a DSP's bids, or else why its highest is not."""
    refusal = None
    for bid in sorted(bids, key=lambda bid: bid.price, reverse=True):
        if (verdict := judge(bid, terms, rules)).bid:
            return verdict
        refusal = refusal or verdict
    return refusal or Verdict("no_bid")


def winner_of(verdicts: Sequence[Verdict], turn: int) -> int | None:
    """Its index. Equal bids win in turn."""
    best = max((verdict.value for verdict in verdicts if verdict.bid), default=None)
    tied = [index for index, verdict in enumerate(verdicts) if verdict.bid and verdict.value == best]
    return tied[turn % len(tied)] if tied else None


def _flaw(bid: Bid, terms: Terms) -> str:
    offer = bid.offer
    if not offer.title:
        return "The bid has no title."
    if bid.price <= 0:
        return "The bid has no price above zero."
    if bid.price > terms.ceiling:
        return "The price is above the ceiling."
    links = [("link", offer.sale.url), *(("picture", url) for url in (offer.icon, offer.image) if url)]
    for name, url in links + [("tracker", url) for urls in offer.notices.values() for url in urls]:
        if len(url.encode()) > _MAX_URL_BYTES:
            return f"The bid's {name} is longer than {_MAX_URL_BYTES} bytes."
        try:
            check_web_url(url)
        except ValueError:
            return f"The bid's {name} is not a web address."
    return ""
