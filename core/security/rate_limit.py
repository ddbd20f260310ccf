from redis.asyncio import Redis

from core.errors import RateLimited

_COUNT = """
local count = redis.call('INCR', KEYS[1])
if count == 1 then redis.call('EXPIRE', KEYS[1], ARGV[1]) end
return {count, redis.call('TTL', KEYS[1])}
"""


async def enforce_rate_limit(redis: Redis, what: str, who: str, *, limit: int, seconds: int) -> None:
    """Count one call by `who`. `what` is a plural that reads well in the error, like "sign-in codes"."""
    count, remaining = await redis.eval(_COUNT, 1, f"rate:{what}:{who}", seconds)
    if count > limit:
        wait = max(remaining, 1)
        raise RateLimited(
            f"Too many {what}: the limit is {limit} in {seconds} s. Try again in {wait} s.", retry_after=wait
        )
