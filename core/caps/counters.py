"""The Redis counters behind a campaign's caps. They count with no cap set too, so that a new cap is exact."""

from typing import NamedTuple
from uuid import UUID

from redis.asyncio import Redis

from core.campaigns.creatives import CreativeView
from core.caps.clock import local_time
from core.delivery.catalog import CampaignEntry
from core.system.settings import SystemSettings

_PERIOD_KEPT_SECONDS = 3 * 86_400


class Counter(NamedTuple):
    """A field of a hash, which is kept for `seconds`, or for good if that is 0."""

    key: str
    field: str
    limit: int
    seconds: int
    reason: str


class CampaignCounters:
    def __init__(self, entry: CampaignEntry, settings: SystemSettings, now: int) -> None:
        self._entry, self._caps = entry, entry.campaign.caps
        self.zone = entry.campaign.timezone or settings.default_timezone
        self.time = local_time(self.zone, now)
        self.lifetime_key = f"caps:{entry.campaign.id}"
        self.day_key = f"{self.lifetime_key}:{self.time.day}"

    def whole(self) -> list[Counter]:
        """Total, daily and hourly, in that order."""
        return [
            Counter(self.lifetime_key, "all", self._caps.total, 0, "total_cap"),
            self._today("all", self._caps.daily, "daily_cap"),
            self._today(f"hour:{self.time.hour_start}", self._caps.hourly, "hourly_cap"),
        ]

    def of_publisher(self, id: str) -> Counter:
        listed = self._caps.publishers
        limit = listed.get(UUID(id), self._caps.each_publisher) if listed else self._caps.each_publisher
        return self._today(f"publisher:{id}", limit, "publisher_cap")

    def of_country(self, code: str) -> Counter:
        limit = self._caps.countries.get(code, self._caps.each_country)
        return self._today(f"country:{code}", limit, "country_cap")

    def of_channel(self, name: str) -> Counter:
        limit = self._caps.channels.get(name, self._caps.each_channel)
        return self._today(f"channel:{name}", limit, "channel_cap")

    def of_creative(self, id: str) -> list[Counter]:
        """Total and daily, in that order."""
        creative = self._entry.creatives.get(id)
        total, daily = (creative.total_cap, creative.daily_cap) if creative else (0, 0)
        return [
            Counter(self.lifetime_key, f"creative:{id}", total, 0, "creative_cap"),
            self._today(f"creative:{id}", daily, "creative_cap"),
        ]

    def _today(self, field: str, limit: int, reason: str) -> Counter:
        return Counter(self.day_key, field, limit, _PERIOD_KEPT_SECONDS, reason)


async def exhausted(redis: Redis, counters: list[Counter]) -> list[Counter]:
    limited = [counter for counter in counters if counter.limit]
    pipeline = redis.pipeline(transaction=False)
    for counter in limited:
        pipeline.hget(counter.key, counter.field)
    counts = await pipeline.execute()
    return [
        counter for counter, count in zip(limited, counts, strict=True) if int(count or 0) >= counter.limit
    ]


async def with_room(
    redis: Redis, counters: CampaignCounters, creatives: list[CreativeView]
) -> list[CreativeView]:
    own = {it.id: counters.of_creative(str(it.id)) for it in creatives if it.total_cap or it.daily_cap}
    full = set(await exhausted(redis, [counter for pair in own.values() for counter in pair]))
    return [creative for creative in creatives if full.isdisjoint(own.get(creative.id, ()))]
