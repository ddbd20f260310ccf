-- A visit takes each step once in a UTC day, and the first report stands. It names no person.
CREATE TABLE IF NOT EXISTS funnel_events (
    visit_id UUID,
    step LowCardinality(String),
    at DateTime64(6, 'UTC'),
    profile Tuple(
        source_id UUID, publisher_id UUID, channel LowCardinality(String), subid String,
        country LowCardinality(String), language LowCardinality(String), device LowCardinality(String),
        platform LowCardinality(String), browser LowCardinality(String), provider LowCardinality(String),
        timezone LowCardinality(String), subscribed_at UInt32,
        token1 String, token2 String, token3 String, token4 String, token5 String
    ),
    earliness UInt64 MATERIALIZED 9223372036854775807 - toUnixTimestamp64Micro(at),
    INDEX by_time at TYPE minmax GRANULARITY 1
)
ENGINE = ReplacingMergeTree(earliness)
PARTITION BY toYYYYMM(at)
ORDER BY (toDate(at), visit_id, step);

-- What a site reports of its subscribers. The page makes up the id.
CREATE TABLE IF NOT EXISTS custom_events (
    event_id UUID,
    name String,
    at DateTime64(6, 'UTC'),
    subscriber_id UUID,
    profile Tuple(
        source_id UUID, publisher_id UUID, channel LowCardinality(String), subid String,
        country LowCardinality(String), language LowCardinality(String), device LowCardinality(String),
        platform LowCardinality(String), browser LowCardinality(String), provider LowCardinality(String),
        timezone LowCardinality(String), subscribed_at UInt32,
        token1 String, token2 String, token3 String, token4 String, token5 String
    ),
    earliness UInt64 MATERIALIZED 9223372036854775807 - toUnixTimestamp64Micro(at),
    INDEX by_time at TYPE minmax GRANULARITY 1
)
ENGINE = ReplacingMergeTree(earliness)
PARTITION BY toYYYYMM(at)
ORDER BY (toDate(at), subscriber_id, event_id);

ALTER TABLE stats
    ADD COLUMN IF NOT EXISTS event String,
    ADD COLUMN IF NOT EXISTS visits UInt64,
    ADD COLUMN IF NOT EXISTS unsupported UInt64,
    ADD COLUMN IF NOT EXISTS prompt_shown UInt64,
    ADD COLUMN IF NOT EXISTS permission_accepted UInt64,
    ADD COLUMN IF NOT EXISTS permission_denied UInt64,
    ADD COLUMN IF NOT EXISTS custom_events UInt64;
