"""Listing feeds: a GET with the subscriber in its URL, answered in XML or JSON."""

from datetime import UTC, datetime
from typing import Any

from core.currencies.amounts import plain
from core.dsp.bids import MAX_BIDS, Bid, Opportunity, make_offer
from core.partners.documents import is_markup, pick, read_json, read_xml
from models.dsp import DspConfig, Pricing

_USUAL_NAMES = ("listing", "record")
_FIELDS = ("price", "url", "title", "body", "icon", "image")
_SEARCH_DEPTH = 3


def macro_values(chance: Opportunity) -> dict[str, object]:
    profile = chance.profile
    own = ("request_id", "ip", "user_agent", "days", "domain")
    of_profile = ("language", "country", "subscribed_at", "source_id", "subid", "device", "browser")
    return {
        **{name: getattr(chance, name) for name in own},
        **{name: getattr(profile, name) for name in of_profile},
        "subscriber_id": chance.user_id,
        "subscribed_on": datetime.fromtimestamp(profile.subscribed_at, UTC).date(),
        "os": profile.platform,
        "floor": plain(chance.floor),
    }


def read_bids(config: DspConfig, pricing: Pricing, _: Opportunity, body: bytes) -> list[Bid]:
    paths, document = config.response_mapping, read_xml(body) if is_markup(body) else read_json(body)
    found = pick(document, paths["items"]) if paths["items"] else _usual(document, _SEARCH_DEPTH)
    if found is None and pick(document, paths["title"]):
        found = document
    return [
        Bid(
            make_offer(
                pricing,
                config.currency,
                {name: pick(listing, paths[name]) for name in _FIELDS},
                {
                    "won": [pick(listing, paths["win_url"])],
                    "impression": [pick(listing, paths["impression_url"])],
                },
            )
        )
        for listing in (found if isinstance(found, list) else [found])[:MAX_BIDS]
        if isinstance(listing, dict)
    ]


def _usual(document: Any, depth: int) -> Any:
    if isinstance(document, list):
        return document
    if not isinstance(document, dict) or not depth:
        return None
    if name := next((name for name in _USUAL_NAMES if name in document), None):
        return document[name]
    return next(filter(None, (_usual(inner, depth - 1) for inner in document.values())), None)
