-- Every request that a network made, with how it was last read.
CREATE TABLE IF NOT EXISTS postbacks (
    at DateTime64(6, 'UTC'),
    postback_id UUID,
    config_id UUID,
    test Bool,
    request Tuple(method LowCardinality(String), query String, content_type String, body String, address String),
    reading Tuple(
        click_id String, delivery_id String, subscriber_id String, campaign_id String, publisher_id String,
        external_id String, event_type String, status LowCardinality(String), amount Nullable(Decimal(18, 6)),
        currency LowCardinality(String), problem LowCardinality(String), explanation String
    ),
    conversion_id UUID,
    former_conversion_ids Array(UUID),
    value Nullable(Decimal(18, 6)),
    outcome LowCardinality(String),
    reason LowCardinality(String),
    explanation String,
    attribution LowCardinality(String),
    launch UInt32,
    row UInt64,
    campaign_id UUID,
    creative_id UUID,
    subscriber_id UUID,
    clicked_at Nullable(DateTime64(6, 'UTC')),
    profile Tuple(
        source_id UUID, publisher_id UUID, channel LowCardinality(String), subid String,
        country LowCardinality(String), language LowCardinality(String), device LowCardinality(String),
        platform LowCardinality(String), browser LowCardinality(String), provider LowCardinality(String),
        timezone LowCardinality(String), subscribed_at UInt32,
        token1 String, token2 String, token3 String, token4 String, token5 String
    ),
    version UInt64
)
ENGINE = ReplacingMergeTree(version)
ORDER BY (at, postback_id)
SETTINGS index_granularity = 1024;

-- An index into both tables: each postback that ever belonged to a conversion.
CREATE TABLE IF NOT EXISTS conversion_postbacks (
    conversion_id UUID,
    at DateTime64(6, 'UTC'),
    postback_id UUID
)
ENGINE = ReplacingMergeTree
ORDER BY (conversion_id, at, postback_id)
SETTINGS index_granularity = 1024;

-- `at` is the time of the first postback. When that changes, a `void` row stays at the old time.
-- There is one partition, so that both rows are stored at once.
CREATE TABLE IF NOT EXISTS conversions (
    at DateTime64(6, 'UTC'),
    conversion_id UUID,
    config_id UUID,
    click_id String,
    event_type String,
    external_id String,
    status LowCardinality(String),
    amount Nullable(Decimal(18, 6)),
    currency LowCardinality(String),
    value Decimal(18, 6),
    attribution LowCardinality(String),
    launch UInt32,
    row UInt64,
    campaign_id UUID,
    creative_id UUID,
    subscriber_id UUID,
    clicked_at Nullable(DateTime64(6, 'UTC')),
    profile Tuple(
        source_id UUID, publisher_id UUID, channel LowCardinality(String), subid String,
        country LowCardinality(String), language LowCardinality(String), device LowCardinality(String),
        platform LowCardinality(String), browser LowCardinality(String), provider LowCardinality(String),
        timezone LowCardinality(String), subscribed_at UInt32,
        token1 String, token2 String, token3 String, token4 String, token5 String
    ),
    changed_at DateTime64(6, 'UTC'),
    version UInt64
)
ENGINE = ReplacingMergeTree(version)
ORDER BY (at, conversion_id)
SETTINGS index_granularity = 1024;

ALTER TABLE stats
    ADD COLUMN IF NOT EXISTS postback_config_id UUID,
    ADD COLUMN IF NOT EXISTS conversions UInt64,
    ADD COLUMN IF NOT EXISTS pending_conversions UInt64,
    ADD COLUMN IF NOT EXISTS rejected_conversions UInt64,
    ADD COLUMN IF NOT EXISTS revenue Decimal(38, 6),
    ADD COLUMN IF NOT EXISTS pending_revenue Decimal(38, 6),
    ADD COLUMN IF NOT EXISTS unresolved_revenue Decimal(38, 6);
