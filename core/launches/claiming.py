"""The step that makes a push happen at most once, and within the caps: one script per batch."""

import secrets
from collections.abc import Sequence

import msgspec
from redis.asyncio import Redis

from core.caps import frequency
from core.caps.clock import local_time
from core.caps.counters import CampaignCounters, Counter
from core.launches.live_state import LiveState
from core.stores.outages import outlast_outages
from core.subscribers import departures
from core.system.settings import SystemSettings
from models.messages import Task

# A verdict is one of these, or the reason for settling a task without a push.
SEND = ""
DROP = "drop"

_VERDICTS = (DROP, SEND, "refused", "left", "subscriber_daily_cap", "subscriber_gap")

# Each task is {row, attempt, subscriber, local day, group}. A group lists the counters that its tasks
# are charged to, and group 0 is for a task that the sender has already decided not to push.
_CLAIM = (
    frequency.LUA
    + """
local earlier = redis.call('GET', KEYS[5])
if earlier then return cmsgpack.unpack(earlier) end
local flags = redis.call('HMGET', KEYS[1], 'open', 'halt')
local generation = redis.call('GET', KEYS[4])
if not flags[1] or flags[2] then return {} end
if not generation then
    redis.call('HDEL', KEYS[1], 'open')
    return {}
end
local now, daily_cap, gap, counters, groups, tasks = unpack(cmsgpack.unpack(ARGV[1]))
local reads, ids = {}, {}
for i, task in ipairs(tasks) do
    reads[3 * i - 2], reads[3 * i - 1], reads[3 * i] = 'GET', 'u8', '#' .. task[1]
    ids[i] = task[3]
end
local claimed = redis.call('BITFIELD_RO', KEYS[2], unpack(reads))
local left = redis.call('ZMSCORE', KEYS[3], unpack(ids))
local room, charged = {}, {}
for i, counter in ipairs(counters) do
    charged[i] = 0
    if counter[3] > 0 then room[i] = counter[3] - (redis.call('HGET', counter[1], counter[2]) or 0) end
end

local function charge(id, day, group)
    local count, latest = pushes_on(generation, day, id)
    if daily_cap > 0 and count >= daily_cap then return 4 end
    if gap > 0 then
        local last = count > 0 and latest or select(2, pushes_on(generation, day - 1, id))
        if now - last < gap then return 5 end
    end
    for _, i in ipairs(group) do
        -- Left unclaimed, the recipient is queued again with another creative.
        if room[i] and charged[i] >= room[i] then return counters[i][5] == 'creative_cap' and 0 or 5 + i end
    end
    for _, i in ipairs(group) do charged[i] = charged[i] + 1 end
    note_push(generation, day, id, count + 1, now)
    return 1
end

local verdicts, writes, seen = {}, {}, {}
for i, task in ipairs(tasks) do
    local verdict
    if claimed[i] ~= task[2] - 1 or seen[task[1]] then verdict = 0
    elseif task[5] == 0 then verdict = 2
    elseif left[i] then verdict = 3
    elseif task[2] > 1 then verdict = 1
    else verdict = charge(task[3], task[4], groups[task[5]]) end
    verdicts[i], seen[task[1]] = verdict, true
    if verdict ~= 0 then
        local n = #writes
        writes[n + 1], writes[n + 2], writes[n + 3], writes[n + 4] = 'SET', 'u8', reads[3 * i], task[2]
    end
end
if #writes > 0 then redis.call('BITFIELD', KEYS[2], unpack(writes)) end
for i, counter in ipairs(counters) do
    if charged[i] > 0 and redis.call('HINCRBY', counter[1], counter[2], charged[i]) == charged[i] then
        if counter[4] > 0 then redis.call('EXPIRE', counter[1], counter[4]) end
    end
end
redis.call('SET', KEYS[5], cmsgpack.pack(verdicts), 'EX', 300)
return verdicts
"""
)


class Claimer:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis
        self._script = redis.register_script(_CLAIM)

    async def claim(
        self,
        launch: int,
        tasks: Sequence[Task],
        refusals: Sequence[str],
        campaign: CampaignCounters,
        settings: SystemSettings,
        now: int,
    ) -> list[str]:
        """A verdict for each task. Any but DROP is a claim, and the caller owes a result for it.

        `refusals` has, for each task, the caller's own reason not to push it, or SEND.
        """
        counters: dict[Counter, int] = {}
        groups: list[list[int]] = []
        group_numbers: dict[tuple[str, str, str, str], int] = {}
        days: dict[str, int] = {}
        whole = campaign.whole()
        packed = []
        for task, refusal in zip(tasks, refusals, strict=True):
            profile = task.profile
            key = (profile.publisher_id, profile.country, profile.channel, task.creative_id)
            group = 0 if refusal else group_numbers.get(key)
            if group is None:
                own = [
                    campaign.of_publisher(key[0]),
                    campaign.of_country(key[1]),
                    campaign.of_channel(key[2]),
                ]
                charged = (*whole, *own, *campaign.of_creative(key[3]))
                groups.append([counters.setdefault(counter, len(counters) + 1) for counter in charged])
                group = group_numbers[key] = len(groups)
            day = days.get(profile.timezone)
            if day is None:
                day = days[profile.timezone] = local_time(profile.timezone, now).day
            packed.append((task.row, task.attempt, task.subscriber_id, day, group))
        limits = (now, settings.subscriber_daily_cap, settings.subscriber_gap_minutes * 60)
        state = LiveState(self._redis, launch)
        # If the answer is lost on its way, asking again finds it here instead of finding the tasks taken.
        answer_key = f"claimed:{secrets.token_hex(12)}"
        keys = [state.flags_key, state.claims_key, departures.KEY, frequency.GENERATION_KEY, answer_key]
        request = msgspec.msgpack.encode((*limits, list(counters), groups, packed))
        codes = await outlast_outages(lambda: self._script(keys, [request]))
        if not codes:
            return [DROP] * len(tasks)
        names = (*_VERDICTS, *(counter.reason for counter in counters))
        return [refusal if code == 2 else names[code] for code, refusal in zip(codes, refusals, strict=True)]
