"""Rates for one push origin, and for each site at it, which all senders share through Redis.

There is none until the service answers 429. It then starts below what was accepted and grows back.
"""

import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from redis.asyncio import Redis

_WHOLE_SERVICE = ""
_LOOK_SECONDS = 0.25
# A few refusals are about their own subscriptions.
_MIN_REFUSALS, _MIN_REFUSED_SHARE = 5, 0.1
_MAX_BLOCK_SECONDS = 60

_LUA = """
local clock = redis.call('TIME')
local now = clock[1] + clock[2] / 1e6
local function load(key)
    local stored = redis.call('HMGET', key, 'rate', 'set_at', 'spent_until', 'booked_until')
    local rate = stored[1] and stored[1] * 2 ^ ((now - stored[2]) / 20) or math.huge
    return rate, tonumber(stored[3]) or 0, tonumber(stored[4]) or 0
end
"""
# Reports within a second of each other come from different senders, so they add up.
_SLOW_DOWN = (
    _LUA
    + """
local stored = redis.call('HMGET', KEYS[1], 'rate', 'set_at')
local rate, set_at = ARGV[1] * 0.8, now
if stored[1] and now - stored[2] < 0.9 then rate, set_at = rate + stored[1], stored[2] end
redis.call('HSET', KEYS[1], 'rate', math.max(rate, 10), 'set_at', set_at, 'spent_until', now + ARGV[2])
redis.call('EXPIRE', KEYS[1], 300)
redis.call('SET', KEYS[2], 1, 'EX', 300)
"""
)
# `spent_until` is the time up to which a rate's allowance is used. A quarter second's worth can be saved up.
_ADMIT = (
    _LUA
    + """
local function allowance(key, ceiling)
    local rate, spent = load(key)
    rate = math.min(rate, ceiling)
    if rate == math.huge then return rate, function() end end
    spent = math.max(spent, now - math.max(0.25, 1.5 / rate))
    return math.max(0, math.floor((now - spent) * rate)), function(count)
        if count == 0 then return end
        redis.call('HSET', key, 'spent_until', spent + count / rate)
        redis.call('EXPIRE', key, 300, 'NX')
    end
end
local shared, spend_shared = allowance(KEYS[1], ARGV[1] == '0' and math.huge or tonumber(ARGV[1]))
local answer, total = {}, 0
for i = 2, #KEYS do
    local own, spend = allowance(KEYS[i], math.huge)
    local granted = math.min(own, shared - total, ARGV[i])
    spend(granted)
    total = total + granted
    answer[i - 1] = {granted, own < tonumber(ARGV[i]) and 1 or 0}
end
spend_shared(total)
return answer
"""
)
# Spreads what is put off at the site's rate. Past an hour the rate is a guess, so the booking starts over.
_BOOK = (
    _LUA
    + """
local rate, spent, booked = load(KEYS[1])
local due = math.max(now + ARGV[2], spent, booked < now + 3600 and booked or 0)
if rate < math.huge then redis.call('HSET', KEYS[1], 'booked_until', due + ARGV[1] / rate) end
return math.ceil(due - now)
"""
)


@dataclass
class Admission:
    granted: dict[str, int]
    # Sites that are short by their own rate, not by the whole service's.
    slowed: set[str] = field(default_factory=set)


class Throttle:
    def __init__(self, redis: Redis, origin: str) -> None:
        self._redis = redis
        self._prefix, self._flag = f"throttle:{origin}:", f"throttled:{origin}"
        self._in_force, self._looked_at = False, 0.0
        self._second = 0
        self._accepted: Counter[str] = Counter()
        self._accepted_before: Counter[str] = Counter()
        self._refused: Counter[str] = Counter()
        self._least_wait = 0
        self._reported_at: dict[str, float] = {}

    async def admit(self, sites: Iterable[str], ceiling: int) -> Admission | None:
        """How many pushes of each site may go now, or None for all. `ceiling` is the operator's own limit."""
        if time.monotonic() - self._looked_at > _LOOK_SECONDS:
            self._looked_at = time.monotonic()
            self._in_force = bool(await self._redis.exists(self._flag))
        if not (self._in_force or ceiling):
            return None
        wanted = Counter(sites)
        keys = [self._prefix + site for site in (_WHOLE_SERVICE, *wanted)]
        answer = dict(
            zip(
                wanted,
                await self._redis.eval(_ADMIT, len(keys), *keys, ceiling, *wanted.values()),
                strict=True,
            )
        )
        return Admission(
            {site: answer[site][0] for site in wanted}, {site for site in wanted if answer[site][1]}
        )

    async def book(self, site: str, count: int, least_wait: int) -> int:
        """How many seconds to put `count` of the site's pushes off for."""
        return int(await self._redis.eval(_BOOK, 1, self._prefix + site, count, least_wait))

    def note_accepted(self, site: str) -> None:
        self._accepted[site] += 1

    def note_refused(self, site: str, retry_after: int) -> None:
        self._least_wait = min(self._least_wait, retry_after) if self._refused else retry_after
        self._refused[site] += 1

    async def adapt(self) -> None:
        """Call this often. It slows the sites that are being refused, and the service if most are."""
        now = time.monotonic()
        accepted, before, refused = self._accepted, self._accepted_before, self._refused
        if int(now) != self._second:
            self._accepted_before = accepted if int(now) == self._second + 1 else Counter()
            self._second, self._accepted, self._refused = int(now), Counter(), Counter()
        rates = {
            site: max(accepted[site], before[site])
            for site, count in refused.items()
            if count >= max(_MIN_REFUSALS, _MIN_REFUSED_SHARE * (accepted[site] + count))
        }
        widespread = len(refused) > max(1, len(refused.keys() | accepted.keys()) / 2)
        if widespread and refused.total() >= max(_MIN_REFUSALS, _MIN_REFUSED_SHARE * accepted.total()):
            rates = {_WHOLE_SERVICE: max(accepted.total(), before.total())}
        for site, rate in rates.items():
            if now - self._reported_at.get(site, 0) >= 1:
                self._reported_at[site], self._in_force = now, True
                block = min(self._least_wait, _MAX_BLOCK_SECONDS)
                await self._redis.eval(_SLOW_DOWN, 2, self._prefix + site, self._flag, rate, block)
