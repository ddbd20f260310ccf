"""A running launch in Redis: a hash of flags, and one byte per recipient that counts its claimed attempts."""

from collections.abc import Mapping
from typing import NamedTuple

from redis.asyncio import Redis

# Judged per push service, and weighed by its share of the audience: a small service that
# refuses everything answers fastest, and must not stop the rest.
_NOTE_RESULTS = """
if redis.call('HEXISTS', KEYS[1], 'open') == 0 then return end
local service = ARGV[1]
local settled = redis.call('HINCRBY', KEYS[1], 'health:settled:' .. service, ARGV[2])
local failed = redis.call('HINCRBY', KEYS[1], 'health:failed:' .. service, ARGV[3])
if settled < 100 then return end
redis.call('HDEL', KEYS[1], 'health:settled:' .. service, 'health:failed:' .. service)
redis.call('HSET', KEYS[1], 'health:rate:' .. service, failed / settled)
local fields, failing = redis.call('HKEYS', KEYS[1]), 0
for _, field in ipairs(fields) do
    if string.sub(field, 1, 6) == 'share:' then
        local values = redis.call('HMGET', KEYS[1], field, 'health:rate:' .. string.sub(field, 7))
        failing = failing + values[1] * (values[2] or 0)
    end
end
if failing > 0.5 and ARGV[4] ~= '' then
    local reason = 'Paused itself: about %d%% of pushes are failing. The latest to %s %s.'
    redis.call('HSETNX', KEYS[1], 'halt', string.format(reason, failing * 100 + 0.5, service, ARGV[4]))
end
"""
_RELEASE = """
for _, field in ipairs(redis.call('HKEYS', KEYS[1])) do
    if field == 'halt' or string.sub(field, 1, 7) == 'health:' then redis.call('HDEL', KEYS[1], field) end
end
"""


class Flags(NamedTuple):
    # False once the launch has ended, or Redis has lost it.
    is_open: bool
    halt: str


class LiveState:
    def __init__(self, redis: Redis, launch: int) -> None:
        self._redis = redis
        self.flags_key = f"launch:{launch}:flags"
        self.claims_key = f"launch:{launch}:claims"

    async def open(self, shares: Mapping[str, float]) -> None:
        """`shares` has each push service's part of the audience."""
        fields = {f"share:{service}": share for service, share in shares.items()}
        await self._redis.hset(self.flags_key, "open", "1", mapping=fields)  # type: ignore[arg-type]

    async def flags(self) -> Flags:
        is_open, halt = await self._redis.hmget(self.flags_key, ["open", "halt"])
        return Flags(is_open is not None, halt.decode() if isinstance(halt, bytes) else "")

    async def halt(self, reason: str) -> None:
        """From now on no claim succeeds."""
        await self._redis.hset(self.flags_key, "halt", reason)

    async def release(self) -> None:
        await self._redis.eval(_RELEASE, 1, self.flags_key)

    async def note_results(self, service: str, settled: int, failed: int, latest_failure: str) -> None:
        """Halts the launch if most of it is failing."""
        await self._redis.eval(_NOTE_RESULTS, 1, self.flags_key, service, settled, failed, latest_failure)

    async def claims(self, start: int, end: int) -> bytes:
        stored = await self._redis.getrange(self.claims_key, start, end - 1)
        assert isinstance(stored, bytes)
        return stored.ljust(end - start, b"\0")

    async def close(self) -> None:
        await self._redis.unlink(self.flags_key, self.claims_key)
