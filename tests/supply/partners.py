"""Providers and DSPs on loopback, and an operator's steps with them."""

import asyncio
import json
from types import SimpleNamespace
from uuid import uuid4

from aiohttp import web

from tests.outgoing.receiver import Receiver
from tests.scene import catalog_refresh, eventually


class Partner(Receiver):
    """`routes` has a handler or a JSON answer for each path. Any other path answers 200."""

    def __init__(self, port):
        super().__init__(port, f"/{uuid4().hex}")
        self.routes, self.standing = {}, self._route

    async def _route(self, request):
        route = self.routes.get(request.path.removeprefix(self.prefix), {})
        return await route(request) if callable(route) else web.json_response(route)

    def calls(self, start):
        return [it for it in self.heard if it.target.startswith(start)]


def answering(body="", status=200, **headers):
    async def answer(_):
        return web.Response(
            body=body, status=status, headers={k.replace("_", "-"): v for k, v in headers.items()}
        )

    return answer


async def hanging(_):
    await asyncio.sleep(60)


def item(id, **fields):
    return {"id": id, "title": f"Offer {id}", "url": f"https://shop.example/{id}", **fields}


async def provided_campaign(scene, config, **fields):
    filters = {"source_ids": [scene.source["id"]]}
    return await scene.post(
        "/campaigns",
        name=f"Campaign {uuid4().hex[:8]}",
        filters=filters,
        creative_provider_config_id=config["id"],
        **fields,
    )


async def ended(scene, sync):
    return await eventually(
        lambda: scene.get(f"/provider-syncs/{sync['id']}"), lambda it: it["finished_at"], 60
    )


async def sync(scene, campaign):
    return await ended(scene, await scene.post(f"/campaigns/{campaign['id']}/syncs"))


async def creatives_of(scene, campaign):
    page = await scene.get("/creatives", campaign_id=campaign["id"], limit=500)
    return {it["external_id"]: it for it in page["items"]}


async def states_of(scene, campaign):
    return {id: it["state"] for id, it in (await creatives_of(scene, campaign)).items()}


def native_bid(price, title="Native ad", base="https://dsp.example", wrapped=False, **fields):
    native = {
        "assets": [
            {"id": 4, "img": {"url": "https://cdn.example/big.png"}},
            {"id": 2, "data": {"value": "Its body"}},
            {"id": 1, "title": {"text": title}},
            {"id": 3, "img": {"url": "https://cdn.example/icon.png"}},
        ],
        "link": {"url": "https://ads.example/go?p=${AUCTION_PRICE}", "clicktrackers": [f"{base}/t/click"]},
        "imptrackers": [f"{base}/t/shown"],
        "eventtrackers": [
            {"event": 1, "method": 1, "url": f"{base}/t/shown"},
            {"event": 1, "method": 2, "url": f"{base}/t/script.js"},
        ],
    }
    return {
        "id": "b",
        "impid": "1",
        "price": price,
        "nurl": base + "/t/win?price=${AUCTION_PRICE}",
        "burl": f"{base}/t/bill",
        "adm": json.dumps({"native": native} if wrapped else native),
        **fields,
    }


def bidding(*bids, delay=0, **fields):
    async def answer(request):
        await asyncio.sleep(delay)
        return web.json_response({"id": (await request.json())["id"], "seatbid": [{"bid": bids}], **fields})

    return answer


def listing(price, title="Listed ad"):
    return answering(
        f'<result><listing title="{title}" descr="Cheap &amp; good" bid="{price}" '
        'url="https://feed.example/go?a=1&amp;b={x}"/></result>'
    )


async def dsp_campaign(scene, *dsps, **fields):
    ids = [dsp["id"] for dsp in dsps]
    campaign = await scene.campaign(
        {"title": "Our own"}, type="dsp", dsp_config_ids=ids, status="active", **fields
    )
    await catalog_refresh()
    return campaign


async def trigger(scene, campaign, browser):
    body = {"subscription_id": browser.subscription_id, "campaign_id": campaign["id"]}
    answer = await scene.admin.post(f"{scene.stack.public_url}/v1/push/triggers", json=body)
    return SimpleNamespace(data=answer.raise_for_status().json())


async def in_time(scene, campaign, browser):
    """A notification that a DSP won, and its push. On a busy machine even loopback can miss 300 ms."""

    async def attempt():
        push = await trigger(scene, campaign, browser)
        return await browser.resolve(push), push

    return await eventually(attempt, lambda got: got[0]["title"] != "Our own")
