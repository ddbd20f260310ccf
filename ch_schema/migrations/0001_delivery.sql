-- Only what never changes is in the key, or an old version of a row would outlive a merge.
-- Keys and secrets are base64 text.
CREATE TABLE IF NOT EXISTS subscribers_current (
    subscriber_id UUID,
    shard UInt8 MATERIALIZED cityHash64(subscriber_id) % 256,
    source_id UUID,
    publisher_id UUID,
    vapid_key_id UUID,
    endpoint String,
    origin LowCardinality(String),
    provider LowCardinality(String),
    p256dh String,
    auth String,
    sender_key String,
    secret String,
    status LowCardinality(String),
    subscribed_at DateTime64(6, 'UTC'),
    renewed_at DateTime64(6, 'UTC'),
    updated_at DateTime64(6, 'UTC'),
    version UInt64,
    channel LowCardinality(String),
    subid String,
    token1 String,
    token2 String,
    token3 String,
    token4 String,
    token5 String,
    traffic_click_id String,
    page_url String,
    referrer String,
    country LowCardinality(String),
    region LowCardinality(String),
    city String,
    language LowCardinality(String),
    timezone LowCardinality(String),
    device LowCardinality(String),
    platform LowCardinality(String),
    browser LowCardinality(String),
    ip String,
    attributes Map(String, String)
)
ENGINE = ReplacingMergeTree(version)
ORDER BY (shard, subscriber_id)
SETTINGS index_granularity = 1024;

CREATE TABLE IF NOT EXISTS subscriber_events (
    subscriber_id UUID,
    kind LowCardinality(String),
    at DateTime64(6, 'UTC'),
    profile Tuple(
        source_id UUID, publisher_id UUID, channel LowCardinality(String), subid String,
        country LowCardinality(String), language LowCardinality(String), device LowCardinality(String),
        platform LowCardinality(String), browser LowCardinality(String), provider LowCardinality(String),
        timezone LowCardinality(String), subscribed_at UInt32,
        token1 String, token2 String, token3 String, token4 String, token5 String
    )
)
ENGINE = ReplacingMergeTree
PARTITION BY toYYYYMM(at)
ORDER BY (toDate(at), subscriber_id, at, kind);

-- A launch's recipients, until it ends. Each push service has a run of rows to itself.
CREATE TABLE IF NOT EXISTS campaign_audience (
    snapshot_id UUID,
    launch UInt32,
    row UInt64 CODEC(Delta, LZ4),
    service LowCardinality(String),
    shard UInt8,
    subscriber_id UUID
)
ENGINE = MergeTree
PARTITION BY launch
ORDER BY (snapshot_id, row)
SETTINGS index_granularity = 1024;

CREATE TABLE IF NOT EXISTS push_attempts (
    launch UInt32,
    row UInt64 CODEC(Delta, LZ4),
    attempt UInt8,
    at DateTime('UTC'),
    outcome LowCardinality(String),
    reason LowCardinality(String),
    status UInt16,
    retry_at UInt32,
    presumed Bool,
    campaign_id UUID,
    creative_id UUID,
    subscriber_id UUID,
    profile Tuple(
        source_id UUID, publisher_id UUID, channel LowCardinality(String), subid String,
        country LowCardinality(String), language LowCardinality(String), device LowCardinality(String),
        platform LowCardinality(String), browser LowCardinality(String), provider LowCardinality(String),
        timezone LowCardinality(String), subscribed_at UInt32,
        token1 String, token2 String, token3 String, token4 String, token5 String
    ),
    certainty UInt8 MATERIALIZED NOT presumed,
    INDEX by_time at TYPE minmax GRANULARITY 1,
    INDEX by_subscriber subscriber_id TYPE bloom_filter GRANULARITY 1
)
ENGINE = ReplacingMergeTree(certainty)
PARTITION BY intDiv(launch, 1024)
ORDER BY (launch, row, attempt);

-- The first report of each kind stands, however often a browser repeats it.
CREATE TABLE IF NOT EXISTS tracking_events (
    launch UInt32,
    row UInt64,
    kind LowCardinality(String),
    at DateTime64(6, 'UTC'),
    campaign_id UUID,
    creative_id UUID,
    subscriber_id UUID,
    profile Tuple(
        source_id UUID, publisher_id UUID, channel LowCardinality(String), subid String,
        country LowCardinality(String), language LowCardinality(String), device LowCardinality(String),
        platform LowCardinality(String), browser LowCardinality(String), provider LowCardinality(String),
        timezone LowCardinality(String), subscribed_at UInt32,
        token1 String, token2 String, token3 String, token4 String, token5 String
    ),
    earliness UInt64 MATERIALIZED 9223372036854775807 - toUnixTimestamp64Micro(at),
    INDEX by_time at TYPE minmax GRANULARITY 1,
    INDEX by_subscriber subscriber_id TYPE bloom_filter GRANULARITY 1
)
ENGINE = ReplacingMergeTree(earliness)
PARTITION BY intDiv(launch, 1024)
ORDER BY (launch, row, kind);

-- Quarter hours, recomputed from the facts and swapped in a day at a time.
CREATE TABLE IF NOT EXISTS stats (
    bucket DateTime('UTC'),
    launch UInt32,
    campaign_id UUID,
    creative_id UUID,
    reason LowCardinality(String),
    source_id UUID,
    publisher_id UUID,
    channel LowCardinality(String),
    subid String,
    country LowCardinality(String),
    device LowCardinality(String),
    platform LowCardinality(String),
    browser LowCardinality(String),
    provider LowCardinality(String),
    token1 String,
    token2 String,
    token3 String,
    token4 String,
    token5 String,
    sent UInt64,
    skipped UInt64,
    success UInt64,
    fail UInt64,
    invalid_endpoints UInt64,
    unknown UInt64,
    retries UInt64,
    impressions UInt64,
    clicks UInt64,
    closes UInt64,
    fallbacks UInt64,
    subscribed UInt64,
    unique_subscribed UInt64,
    unsubscribed UInt64
)
ENGINE = MergeTree
PARTITION BY toDate(bucket)
ORDER BY (bucket, campaign_id, source_id);
