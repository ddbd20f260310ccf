"""Each subscriber's pushes across campaigns, as Lua for the scripts that check and count them."""

# Holds the generation of the counts. It is missing until they have been built from ClickHouse.
GENERATION_KEY = "frequency:generation"

# A hash per local day and five digits of the id stays small enough to be stored packed at 100M
# subscribers. A value is the day's count in the high bits and the latest push's time in the low 32.
LUA = """
local function place(generation, day, id)
    return 'frequency:' .. generation .. ':' .. day .. ':' .. string.sub(id, 1, 5), string.sub(id, 25)
end
local function pushes_on(generation, day, id)
    local packed = tonumber(redis.call('HGET', place(generation, day, id))) or 0
    return math.floor(packed / 4294967296), packed % 4294967296
end
local function note_push(generation, day, id, count, latest)
    local key, field = place(generation, day, id)
    redis.call('HSET', key, field, count * 4294967296 + latest)
    if count == 1 then redis.call('EXPIRE', key, 180000) end
end
"""
