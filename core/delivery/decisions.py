"""Which creative each resolved trigger was given, so that asking again gets the same one."""

from collections.abc import Sequence
from uuid import UUID

from redis.asyncio import Redis

from core.caps.counters import Counter
from core.delivery.identity import Delivery

# A hash this small is stored packed, at a third of the cost of a key per decision.
_ROWS_PER_HASH = 128

# Each further key is a counter's, and has its field, limit and lifetime among the arguments.
_DECIDE = """
local standing = redis.call('HGET', KEYS[1], ARGV[1])
if standing then return standing end
for i = 2, #KEYS do
    local limit = tonumber(ARGV[3 * i - 1])
    local count = tonumber(redis.call('HGET', KEYS[i], ARGV[3 * i - 2]) or 0)
    if limit > 0 and count >= limit then return '' end
end
for i = 2, #KEYS do
    redis.call('HINCRBY', KEYS[i], ARGV[3 * i - 2], 1)
    if tonumber(ARGV[3 * i]) > 0 then redis.call('EXPIRE', KEYS[i], ARGV[3 * i], 'NX') end
end
redis.call('HSET', KEYS[1], ARGV[1], ARGV[2])
if redis.call('EXPIRETIME', KEYS[1]) < tonumber(ARGV[3]) then redis.call('EXPIREAT', KEYS[1], ARGV[3]) end
return ARGV[2]
"""


async def decide(redis: Redis, delivery: Delivery, creative_id: str, charged: Sequence[Counter] = ()) -> str:
    """Record the creative unless one is recorded already, and return the one that stands.

    If one of the counters to be `charged` is full, nothing is recorded and the answer is empty.
    """
    key, field = _place(delivery.launch, delivery.row)
    value = UUID(creative_id).bytes + UUID(delivery.subscriber_id).bytes + UUID(delivery.campaign_id).bytes
    keys = [key, *(counter.key for counter in charged)]
    limits = [part for counter in charged for part in (counter.field, counter.limit, counter.seconds)]
    standing = await redis.eval(_DECIDE, len(keys), *keys, field, value, delivery.expires_at + 60, *limits)
    return str(UUID(bytes=standing[:16])) if standing else ""


async def recall(redis: Redis, launch: int, row: int) -> list[str] | None:
    """The ids of the creative, the subscriber and the campaign."""
    value = await redis.hget(*_place(launch, row))
    return [str(UUID(bytes=value[at : at + 16])) for at in (0, 16, 32)] if isinstance(value, bytes) else None


def _place(launch: int, row: int) -> tuple[str, str]:
    return f"decisions:{launch}:{row // _ROWS_PER_HASH}", str(row % _ROWS_PER_HASH)
