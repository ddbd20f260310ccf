"""Simulated creative providers and DSPs, for the demo."""

import asyncio
import json
import time
from collections.abc import Awaitable, Callable
from random import Random
from xml.sax.saxutils import escape, quoteattr

from aiohttp import web

KEY = "demo-partner-key"

_PAGE_SIZE = 5
_GOODS = (
    *(
        "Noise-cancelling headphones",
        "Trail running shoes",
        "Espresso machine",
        "Robot vacuum",
        "Standing desk",
    ),
    *("Air fryer", "E-reader", "Cabin suitcase", "Electric toothbrush", "Merino base layer", "Bike lights"),
)
_STORIES = (
    "Six habits of people who retire early",
    "What the new energy tariff means for you",
    "The quietest beaches within a day's drive",
    "A week of dinners from one shopping bag",
    "How to read a payslip",
    "Why your train is faster from Monday",
)
_ADS = (
    ("Solar panels with nothing down", "See what your roof could earn."),
    ("Learn Spanish in ten minutes a day", "The first month is free."),
    ("Car insurance from $29", "Compare quotes in two minutes."),
    ("A mattress with a 200-night trial", "Delivered this week."),
)
_random = Random()


def _hour() -> int:
    return int(time.time() // 3600)


async def _shop(request: web.BaseRequest) -> web.Response:
    """Paged and keyed. Prices move by the hour, one offer is sold out, and one has a broken link."""
    if request.headers.get("X-Api-Key") != KEY:
        return web.json_response({"error": "Unknown key."}, status=401)
    if _random.random() < 0.1:
        return web.json_response({"error": "Slow down."}, status=429, headers={"Retry-After": "1"})
    offers = [
        {
            "sku": f"sku-{100 + number}",
            "headline": f"{name}, {Random(_hour() + number).randrange(15, 55, 5)}% off",
            "text": "Today only, with free delivery.",
            "link": "shop.example/broken"
            if number == 9
            else f"https://shop.example/p/{100 + number}?sub=[clickid]",
            "state": "sold_out" if number == 4 else "active",
        }
        for number, name in enumerate(_GOODS)
    ]
    page = request.query.get("page", "1")
    start = (int(page) - 1 if page.isdecimal() else 0) * _PAGE_SIZE
    return web.json_response({"offers": offers[start : start + _PAGE_SIZE], "total": len(offers)})


async def _news(_: web.BaseRequest) -> web.Response:
    """Each hour one story leaves the feed and another comes back."""
    listed = [(_hour() + step) % len(_STORIES) for step in range(4)]
    items = "".join(
        f"<item><guid>https://stories.example/{number}</guid><title>{escape(_STORIES[number])}</title>"
        "<description>A three-minute read.</description></item>"
        for number in listed
    )
    feed = f'<rss version="2.0"><channel><title>Stories</title>{items}</channel></rss>'
    return web.Response(text=feed, content_type="application/rss+xml")


async def _openrtb(request: web.BaseRequest) -> web.Response:
    asked = await request.json()
    await asyncio.sleep(_random.uniform(0.02, 0.12))
    if _random.random() < 0.25:
        return web.Response(status=204)
    (title, body), tracker = _random.choice(_ADS), f"{request.url.origin()}/partners/tracker"
    native = {
        "assets": [{"id": 1, "title": {"text": title}}, {"id": 2, "data": {"value": body}}],
        "link": {"url": "https://ads.example/native"},
        "imptrackers": [f"{tracker}?shown"],
    }
    bid = {
        "id": "1",
        "impid": "1",
        "price": round(_random.lognormvariate(0.8, 0.6), 4),
        "nurl": tracker + "?won=${AUCTION_PRICE}",
        "adm": json.dumps(native),
    }
    return web.json_response({"id": asked["id"], "cur": "USD", "seatbid": [{"bid": [bid]}]})


async def _listings(_: web.BaseRequest) -> web.Response:
    await asyncio.sleep(_random.uniform(0.04, 0.2))
    title, body = map(quoteattr, _random.choice(_ADS))
    price = f"{_random.uniform(0.03, 0.2):.3f}"
    listing = f'<listing title={title} descr={body} bid="{price}" url="https://ads.example/listing"/>'
    return web.Response(
        text=f"<result>{listing if _random.random() < 0.6 else ''}</result>", content_type="text/xml"
    )


async def _unsteady(request: web.BaseRequest) -> web.Response:
    draw = _random.random()
    if draw < 0.2:
        return web.Response(status=502, text="Bad Gateway")
    await asyncio.sleep(0.5 if draw < 0.45 else 0.05)
    return await _listings(request)


async def _tracker(_: web.BaseRequest) -> web.Response:
    return web.Response(status=204)


ROUTES: dict[str, Callable[[web.BaseRequest], Awaitable[web.Response]]] = {
    "/partners/shop": _shop,
    "/partners/news": _news,
    "/partners/openrtb": _openrtb,
    "/partners/listings": _listings,
    "/partners/unsteady": _unsteady,
    "/partners/tracker": _tracker,
}
