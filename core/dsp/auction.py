"""The auction that a DSP campaign holds when a browser asks what to show. Each push gets one at most."""

import asyncio
import hmac
import time
from collections import defaultdict
from datetime import datetime
from functools import partial
from uuid import UUID, uuid4

import msgspec
import structlog

from core.delivery import decisions
from core.delivery.ads import Ad, Caller
from core.delivery.catalog import CampaignEntry, Catalog, Shelf
from core.delivery.identity import Delivery
from core.dsp.asking import ask
from core.dsp.bids import Opportunity
from core.dsp.choosing import Bidder, Verdict, best_of, terms_for, winner_of
from core.dsp.health import Health
from core.dsp.market import ClickCounts, load_bidders
from core.dsp.sales import Win, auction_key, dsp_records, find_win
from core.dsp.tallies import Tallies
from core.security.guarded_client import GuardedClient
from core.security.keys import derive_key
from core.stores import Stores
from core.stores.optional_redis import unless_away
from core.stores.outages import is_outage
from core.stores.publishing import publish
from models.base import utc_now

log = structlog.get_logger(__name__)

_OPEN, _OPEN_MILLISECONDS = b"open", 2000
_ROWS_PER_BITMAP = 1024
# A bit remembers each push that has had its auction, for as long as its trigger lasts.
_OPEN_ONCE = """
if redis.call('SETBIT', KEYS[1], ARGV[1], 1) == 1 then return 0 end
if redis.call('EXPIRETIME', KEYS[1]) < tonumber(ARGV[2]) then redis.call('EXPIREAT', KEYS[1], ARGV[2]) end
redis.call('SET', KEYS[2], ARGV[3], 'PX', ARGV[4])
return 1
"""
_RESULT_SECONDS = 120
_WAIT_SECONDS, _WAIT_STEP_SECONDS = 1.2, 0.02
_BROKER_SECONDS = 0.2
_MAX_UNSTORED_WINS = 10_000


class LiveAuction:
    def __init__(self, stores: Stores, client: GuardedClient) -> None:
        self._stores, self._client = stores, client
        self._sources = Catalog(stores).sources
        self._bidders = Shelf(stores, partial(load_bidders, stores.settings))
        self._click_counts, self._tallies = ClickCounts(stores), Tallies(stores)
        self._health: defaultdict[tuple[UUID, datetime], Health] = defaultdict(Health)
        self._user_key = derive_key(stores.settings.identity_key, "dsp user id")
        self._storing: set[asyncio.Task[object]] = set()

    async def ad_for(self, delivery: Delivery, entry: CampaignEntry, caller: Caller) -> Ad | None:
        try:
            win = await self._settle(delivery, entry, caller)
        # Whatever goes wrong here, the subscriber can still be shown one of the campaign's own creatives.
        except Exception as error:
            if not is_outage(error):
                log.exception("auction_failed")
            return None
        if win is None:
            return None
        offer = win.offer
        return Ad(
            win.dsp_id, offer.title, offer.body, offer.icon or None, offer.image or None, sale=offer.sale
        )

    async def _settle(self, delivery: Delivery, entry: CampaignEntry, caller: Caller) -> Win | None:
        """Without Redis no auction is held, since nothing would keep it from being held twice."""
        redis, key = self._stores.redis, auction_key(delivery)
        if entry.campaign.status != "active":
            return await self._earlier(delivery, entry)
        group, bit = divmod(delivery.row, _ROWS_PER_BITMAP)
        keys, lasts = (f"auctions:{delivery.launch}:{group}", key), delivery.expires_at + 60
        is_first = await unless_away(redis.eval(_OPEN_ONCE, 2, *keys, bit, lasts, _OPEN, _OPEN_MILLISECONDS))
        if not is_first:
            return None if is_first is None else await self._earlier(delivery, entry)
        verdicts, win = await self._hold(delivery, entry, caller), None
        try:
            best = winner_of([verdict for _, verdict, _ in verdicts], delivery.row)
            if best is not None and (bid := verdicts[best][1].bid):
                win = await self._award(delivery, Win(verdicts[best][0], bid.offer))
            if win is None:
                await unless_away(redis.delete(key))
        finally:
            for dsp_id, verdict, milliseconds in verdicts:
                outcome = "won" if win and win.dsp_id == dsp_id else verdict.outcome
                self._tallies.count(dsp_id, delivery.campaign_id, outcome, verdict.problem, milliseconds)
        return win

    async def _earlier(self, delivery: Delivery, entry: CampaignEntry) -> Win | None:
        """Waits for an auction that is under way."""
        redis = self._stores.redis
        async with asyncio.timeout(_WAIT_SECONDS):
            while await redis.get(auction_key(delivery)) == _OPEN:
                await asyncio.sleep(_WAIT_STEP_SECONDS)
            decided = await decisions.recall(redis, delivery.launch, delivery.row)
            return (
                await find_win(self._stores, delivery)
                if decided and decided[0] not in entry.creatives
                else None
            )

    async def _award(self, delivery: Delivery, win: Win) -> Win | None:
        redis = self._stores.redis
        standing = await unless_away(decisions.decide(redis, delivery, win.dsp_id))
        if standing and standing != win.dsp_id:
            return None
        await unless_away(redis.set(auction_key(delivery), msgspec.json.encode(win), ex=_RESULT_SECONDS))
        if len(self._storing) < _MAX_UNSTORED_WINS:
            sold = msgspec.structs.replace(delivery, creative_id=win.dsp_id, sale=win.offer.sale)
            task = asyncio.create_task(publish(self._stores, dsp_records(sold, "won", utc_now(), win.offer)))
            self._storing.add(task)
            task.add_done_callback(self._storing.discard)
            # So that the win is ahead of its impression, whose trackers are found through it.
            await asyncio.wait([task], timeout=_BROKER_SECONDS)
        return win

    async def _hold(
        self, delivery: Delivery, entry: CampaignEntry, caller: Caller
    ) -> list[tuple[str, Verdict, int | None]]:
        campaign, profile = entry.campaign, delivery.profile
        known, source = await self._bidders.get("") or {}, await self._sources.get(profile.source_id)
        domains = source.source.domain_allowlist if source else []
        counts = self._click_counts.of(campaign.id)

        async def consult(bidder: Bidder) -> tuple[str, Verdict, int | None]:
            config, asked_at = bidder.config, time.monotonic()
            # An edit may have mended it, so it ends a rest.
            health = self._health[config.id, config.updated_at]
            if refusal := health.refusal(asked_at, config.max_requests_per_second):
                return str(config.id), Verdict(refusal), None
            terms = terms_for(bidder, campaign.dsp_floor_cpm, *counts.get(config.id, (0, 0)))
            user = hmac.digest(self._user_key, config.id.bytes + delivery.subscriber_id.encode(), "sha256")
            chance = Opportunity(
                # Not the delivery's id, with which a DSP could report clicks or unsubscribe the browser.
                request_id=uuid4().hex,
                ip=str(caller.address),
                user_agent=caller.user_agent[:1000],
                user_id=user[:16].hex(),
                profile=profile,
                days=max(0, int(time.time()) - profile.subscribed_at) // 86_400,
                domain=domains[0].removeprefix("*.") if domains else "",
                floor=terms.floor,
            )
            answer = await ask(self._client, bidder, chance)
            health.record(asked_at, time.monotonic(), answer.failure is not None)
            if answer.failure:
                return str(config.id), Verdict(answer.failure, answer.problem), None
            return str(config.id), best_of(answer.bids, terms, entry.rules), answer.milliseconds

        bidders = (known[id] for id in dict.fromkeys(campaign.dsp_config_ids) if id in known)
        interested = (
            it for it in bidders if not it.config.countries or profile.country in it.config.countries
        )
        return await asyncio.gather(*map(consult, interested))
