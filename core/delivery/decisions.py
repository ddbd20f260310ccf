"""Which creative each resolved trigger was given, so that asking again gets the same one."""

from uuid import UUID

from redis.asyncio import Redis

from core.delivery.identity import Delivery

# A hash this small is stored packed, at a third of the cost of a key per decision.
_ROWS_PER_HASH = 128

_DECIDE = """
if redis.call('HSETNX', KEYS[1], ARGV[1], ARGV[2]) == 1 then
    if redis.call('EXPIRETIME', KEYS[1]) < tonumber(ARGV[3]) then redis.call('EXPIREAT', KEYS[1], ARGV[3]) end
end
return redis.call('HGET', KEYS[1], ARGV[1])
"""


async def decide(redis: Redis, delivery: Delivery, creative_id: str) -> str:
    """Record the creative unless one is recorded already, and return the one that stands."""
    key, field = _place(delivery.launch, delivery.row)
    value = UUID(creative_id).bytes + UUID(delivery.subscriber_id).bytes + UUID(delivery.campaign_id).bytes
    standing = await redis.eval(_DECIDE, 1, key, field, value, delivery.expires_at + 60)
    return str(UUID(bytes=standing[:16]))


async def recall(redis: Redis, launch: int, row: int) -> list[str] | None:
    """The ids of the creative, the subscriber and the campaign."""
    value = await redis.hget(*_place(launch, row))
    return [str(UUID(bytes=value[at : at + 16])) for at in (0, 16, 32)] if isinstance(value, bytes) else None


def _place(launch: int, row: int) -> tuple[str, str]:
    return f"decisions:{launch}:{row // _ROWS_PER_HASH}", str(row % _ROWS_PER_HASH)
