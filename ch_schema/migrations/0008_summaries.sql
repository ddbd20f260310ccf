-- One table with every dimension has nearly a row for each fact. The writer fills these in its place.
DROP TABLE IF EXISTS stats SYNC;

-- Several summaries of the same facts. Each keeps a few dimensions, and leaves the others blank.
CREATE TABLE stats (
    summary LowCardinality(String),
    at DateTime('UTC'),
    source_id UUID,
    publisher_id UUID,
    launch UInt32,
    campaign_id UUID,
    creative_id UUID,
    reason LowCardinality(String),
    event String,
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
    throttled UInt64,
    service_errors UInt64,
    impressions UInt64,
    clicks UInt64,
    bot_clicks UInt64,
    closes UInt64,
    fallbacks UInt64,
    subscribed UInt64,
    unique_subscribed UInt64,
    unsubscribed UInt64,
    visits UInt64,
    unsupported UInt64,
    prompt_shown UInt64,
    permission_accepted UInt64,
    permission_denied UInt64,
    custom_events UInt64,
    dsp_revenue Decimal(38, 9),
    publisher_earnings Decimal(38, 17)
)
ENGINE = MergeTree
PARTITION BY toDate(at)
ORDER BY (summary, at)
-- A report reads a few rows and most columns of each day's part, which is quickest from a single file.
SETTINGS index_granularity = 2048, old_parts_lifetime = 60, min_bytes_for_wide_part = 1000000000;

CREATE TABLE IF NOT EXISTS wide_stats AS stats;

CREATE TABLE IF NOT EXISTS daily_stats AS stats;

-- Quarter hours with every dimension, for days whose facts may have expired. Earnings are worked out on reading.
CREATE TABLE IF NOT EXISTS frozen_stats AS stats;

-- What one of each thing earns a publisher from a day on. A blank source or country stands for all others.
CREATE TABLE IF NOT EXISTS prices (
    price_number UInt32,
    price_publisher_id UUID,
    price_source_id UUID,
    price_country String,
    price_since Date,
    per_revenue Decimal(38, 8),
    per_click Decimal(38, 17),
    per_impression Decimal(38, 17),
    per_subscriber Decimal(38, 17)
)
ENGINE = MergeTree
ORDER BY price_number;

-- A copy of the costs in force. `starts` and `ends` bound the day in the cost's own time zone.
CREATE TABLE IF NOT EXISTS cost_items (
    day Date,
    number UInt32,
    starts DateTime('UTC'),
    ends DateTime('UTC'),
    source_id UUID,
    publisher_id UUID,
    campaign_id UUID,
    subid String,
    country String,
    value Decimal(38, 6)
)
ENGINE = MergeTree
PARTITION BY day
ORDER BY number;

-- Rows of the basis `subscribers` divide each cost among those gained on its day. Rows of the basis `sends`
-- hold that day's sends, by which a report divides it further. A row that is not `based` stands in for none.
CREATE TABLE IF NOT EXISTS cost_shares (
    basis LowCardinality(String),
    day Date,
    starts DateTime('UTC'),
    ends DateTime('UTC'),
    source_id UUID,
    stated_campaign_id UUID,
    -- Costs whose sends are divided alike. One number is far quicker to group by than these four.
    pool UInt64 MATERIALIZED sipHash64(source_id, starts, ends, stated_campaign_id),
    based Bool,
    states_subid Bool,
    states_country Bool,
    at DateTime('UTC'),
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
    cost Decimal(38, 6),
    launch UInt32,
    campaign_id UUID,
    creative_id UUID,
    sent UInt64
)
ENGINE = MergeTree
PARTITION BY day
ORDER BY (basis, source_id, starts)
SETTINGS index_granularity = 2048, old_parts_lifetime = 60;
