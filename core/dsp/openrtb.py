"""OpenRTB 2.5 with Native 1.2, as a first-price auction of one impression."""

import re
from typing import Any
from urllib.parse import quote

import msgspec
import pycountry

from core.currencies.amounts import plain
from core.dsp.bids import MAX_BIDS, Bid, BidRequest, Opportunity, make_offer, price_of
from core.partners.documents import Unreadable, read_json, text_of
from models.dsp import DspConfig, DspEventKind, Pricing

_TITLE, _BODY, _ICON, _IMAGE = 1, 2, 3, 4
_IMPRESSION_EVENT, _PIXEL_METHOD = 1, 1
_NATIVE_REQUEST = msgspec.json.encode(
    {
        "ver": "1.2",
        "plcmtcnt": 1,
        "assets": [
            {"id": _TITLE, "required": 1, "title": {"len": 90}},
            {"id": _BODY, "required": 0, "data": {"type": 2, "len": 140}},
            {"id": _ICON, "required": 0, "img": {"type": 1, "wmin": 64, "hmin": 64}},
            {"id": _IMAGE, "required": 0, "img": {"type": 3, "wmin": 360, "hmin": 180}},
        ],
        "eventtrackers": [{"event": _IMPRESSION_EVENT, "methods": [_PIXEL_METHOD]}],
    }
).decode()
_HEADERS = {"Content-Type": "application/json", "x-openrtb-version": "2.5"}
_DEVICE_TYPES = {"desktop": 2, "mobile": 4, "tablet": 5}
_MACRO = re.compile(r"(?:\$|%24)(?:\{|%7B)AUCTION_(\w+)(?:\}|%7D)")


def bid_request(config: DspConfig, chance: Opportunity) -> BidRequest:
    profile = chance.profile
    country = pycountry.countries.get(alpha_2=profile.country)
    device = {
        "ua": chance.user_agent,
        "ipv6" if ":" in chance.ip else "ip": chance.ip,
        "language": profile.language[:2],
        "devicetype": _DEVICE_TYPES.get(profile.device),
        "geo": country and {"country": country.alpha_3},
    }
    impression = {
        "id": "1",
        "tagid": profile.subid,
        "bidfloor": float(chance.floor),
        "bidfloorcur": config.currency,
        "secure": 1,
        "native": {"ver": "1.2", "request": _NATIVE_REQUEST},
        "ext": {"pricing": config.pricing},
    }
    site = {"id": profile.source_id, "domain": chance.domain, "publisher": {"id": profile.publisher_id}}
    request = {
        "id": chance.request_id,
        "at": 1,
        "tmax": config.endpoint_config["timeout_ms"],
        "test": int(chance.is_test),
        "cur": [config.currency],
        "imp": [_given(impression)],
        "site": _given(site),
        "device": _given(device),
        "user": {
            "id": chance.user_id,
            "ext": {"subscribed_at": profile.subscribed_at, "subscription_age_days": chance.days},
        },
    }
    return BidRequest("POST", _HEADERS, msgspec.json.encode(_given(request)))


def read_bids(config: DspConfig, pricing: Pricing, chance: Opportunity, body: bytes) -> list[Bid]:
    answer = read_json(body)
    if not isinstance(answer, dict):
        raise Unreadable("The answer is not a bid response.")
    seated = [(seat, bid) for seat in _objects(answer.get("seatbid")) for bid in _objects(seat.get("bid"))]
    if not seated:
        return []
    if answer.get("id") != chance.request_id:
        raise Unreadable("The answer's id is not that of the request.")
    if text_of(answer.get("cur") or "USD").upper() != config.currency:
        raise Unreadable(f"It bids in another currency than {config.currency}.")
    common = {
        "ID": chance.request_id,
        "BID_ID": answer.get("bidid"),
        "CURRENCY": config.currency,
        "IMP_ID": "1",
    }
    return [
        _bid(bid, pricing, config.currency, common | {"SEAT_ID": seat.get("seat"), "MBR": "1", "LOSS": "0"})
        for seat, bid in seated[:MAX_BIDS]
    ]


def _bid(bid: dict[str, Any], pricing: Pricing, currency: str, macros: dict[str, Any]) -> Bid:
    macros = macros | {"PRICE": plain(price_of(bid.get("price"))), "AD_ID": bid.get("adid")}

    def filled(url: Any) -> str:
        return _MACRO.sub(lambda found: quote(text_of(macros.get(found[1])), safe=""), text_of(url))

    native = _native(bid)
    assets = {text_of(asset.get("id")): asset for asset in _objects(native.get("assets"))}

    def asset(id: int, kind: str, name: str) -> Any:
        return _object(assets.get(str(id), {}).get(kind)).get(name)

    link = _object(native.get("link"))
    pixels = [
        tracker.get("url")
        for tracker in _objects(native.get("eventtrackers"))
        if (tracker.get("event"), tracker.get("method")) == (_IMPRESSION_EVENT, _PIXEL_METHOD)
    ]
    notices: dict[DspEventKind, list[Any]] = {
        "won": [bid.get("nurl")],
        "impression": [*_list(native.get("imptrackers")), *pixels],
        "click": _list(link.get("clicktrackers")),
    }
    notices["click" if pricing == "cpc" else "impression"].insert(0, bid.get("burl"))
    given = {
        "price": bid.get("price"),
        "url": filled(link.get("url")),
        "title": asset(_TITLE, "title", "text"),
        "body": asset(_BODY, "data", "value"),
        "icon": filled(asset(_ICON, "img", "url")),
        "image": filled(asset(_IMAGE, "img", "url")),
    }
    offer = make_offer(
        pricing, currency, given, {kind: [*map(filled, urls)] for kind, urls in notices.items()}
    )
    return Bid(offer, [text_of(domain) for domain in _list(bid.get("adomain"))])


def _native(bid: dict[str, Any]) -> dict[str, Any]:
    markup = bid.get("adm") or bid.get("adm_native")
    try:
        native = _object(read_json(markup.encode(errors="replace")) if isinstance(markup, str) else markup)
    except Unreadable:
        return {}
    # Bidders of before Native 1.1 wrap it.
    return _object(native.get("native", native))


def _given(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value not in (None, "", [])}


def _object(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _list(value: Any) -> list[Any]:
    return value[:MAX_BIDS] if isinstance(value, list) else []


def _objects(value: Any) -> list[dict[str, Any]]:
    return [part for part in _list(value) if isinstance(part, dict)]
