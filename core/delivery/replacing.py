"""Another creative for a push whose own can no longer be shown.

Pausing a creative sends all of its pushes here, so those that come together share one read of their history.
"""

import asyncio
from dataclasses import dataclass, field

from core.caps.counters import CampaignCounters, with_room
from core.delivery import decisions
from core.delivery.ads import NO_CREATIVE
from core.delivery.catalog import CampaignEntry, Catalog
from core.delivery.identity import Delivery
from core.rotation.choosing import Chooser, most_recipients
from core.rotation.exposure import People
from core.rotation.figures import kept_figures
from core.rotation.scoring import Figures
from core.stores import Stores
from core.stores.optional_redis import unless_away
from core.stores.outages import unless_out
from core.system.settings import StoredSettings
from models.base import utc_now

_GATHERING_SECONDS = 0.02
_HISTORY_SECONDS = 1.5
# Their ids have to fit one parameter.
_MAX_BATCH = 2000
_TRIES = 3


@dataclass
class _Batch:
    deliveries: list[Delivery] = field(default_factory=list)
    choosing: asyncio.Task[list[str]] = field(init=False)


class Replacements:
    def __init__(self, stores: Stores, catalog: Catalog) -> None:
        self._stores, self._catalog = stores, catalog
        self._open: dict[tuple[str, int], _Batch] = {}

    async def find(self, delivery: Delivery, entry: CampaignEntry) -> str:
        """The id of the creative, which is recorded and charged to its caps. Empty if there is none."""
        settings = await unless_out(self._catalog.settings()) or StoredSettings()
        counters = CampaignCounters(entry, settings, int(utc_now().timestamp()))
        for _ in range(_TRIES):
            if (id := await self._choose_with_others(delivery, entry, counters)) == NO_CREATIVE:
                break
            charged = counters.of_creative(id)
            standing = await unless_away(decisions.decide(self._stores.redis, delivery, id, charged))
            # Empty means that others have just used up its cap.
            if standing != "":
                return standing or id
        return ""

    async def _choose_with_others(
        self, delivery: Delivery, entry: CampaignEntry, counters: CampaignCounters
    ) -> str:
        key = (delivery.campaign_id, delivery.launch)
        batch = self._open.get(key)
        if batch is None or len(batch.deliveries) >= min(_MAX_BATCH, most_recipients(entry.creatives)):
            batch = self._open[key] = _Batch()
            batch.choosing = asyncio.create_task(self._choose(key, batch, entry, counters))
        place = len(batch.deliveries)
        batch.deliveries.append(delivery)
        return (await asyncio.shield(batch.choosing))[place]

    async def _choose(
        self, key: tuple[str, int], batch: _Batch, entry: CampaignEntry, counters: CampaignCounters
    ) -> list[str]:
        await asyncio.sleep(_GATHERING_SECONDS)
        if self._open.get(key) is batch:
            del self._open[key]
        redis, deliveries, offered = self._stores.redis, batch.deliveries, entry.offered(utc_now())
        allowed = await unless_away(with_room(redis, counters, offered))
        if allowed is None:
            allowed = [creative for creative in offered if not (creative.total_cap or creative.daily_cap)]
        figures = await unless_away(kept_figures(redis, entry.campaign.id)) or Figures()
        chooser = Chooser(self._stores, entry.campaign, allowed, figures, key[1])
        people = People.of_ids([delivery.subscriber_id for delivery in deliveries])
        past = await unless_out(
            asyncio.wait_for(chooser.recall(people, counters.time.day_start), _HISTORY_SECONDS)
        )
        ids, _ = chooser.pick(deliveries, *past or chooser.unknown_past(len(deliveries)))
        return ids
