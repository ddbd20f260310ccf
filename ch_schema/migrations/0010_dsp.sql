-- A won bid's win, impression and click. The writer stores only the first of each kind.
CREATE TABLE IF NOT EXISTS dsp_events (
    launch UInt32,
    row UInt64,
    kind LowCardinality(String),
    at DateTime64(6, 'UTC'),
    campaign_id UUID,
    -- The DSP's id.
    creative_id UUID,
    subscriber_id UUID,
    profile Tuple(
        source_id UUID, publisher_id UUID, channel LowCardinality(String), subid String,
        country LowCardinality(String), language LowCardinality(String), device LowCardinality(String),
        platform LowCardinality(String), browser LowCardinality(String), provider LowCardinality(String),
        timezone LowCardinality(String), subscribed_at UInt32,
        token1 String, token2 String, token3 String, token4 String, token5 String
    ),
    -- One impression of a CPM bid is worth a thousandth of a price that has six decimals.
    amount Decimal(18, 9),
    currency LowCardinality(String),
    rate Decimal(38, 12),
    value Decimal(38, 9) ALIAS toDecimal128(round(toDecimal128(amount, 9) * rate, 9), 9),
    offer String CODEC(ZSTD) TTL toDateTime(at) + INTERVAL 45 DAY,
    INDEX by_time at TYPE minmax GRANULARITY 1,
    INDEX by_subscriber subscriber_id TYPE bloom_filter GRANULARITY 1
)
ENGINE = ReplacingMergeTree
PARTITION BY intDiv(launch, 1024)
ORDER BY (launch, row, kind)
SETTINGS index_granularity = 2048;

CREATE TABLE IF NOT EXISTS dsp_tallies (
    dsp_id UUID,
    minute DateTime('UTC'),
    campaign_id UUID,
    outcome LowCardinality(String),
    process UUID,
    requests UInt64,
    latencies Array(UInt32),
    problem String
)
ENGINE = ReplacingMergeTree(requests)
PARTITION BY toYYYYMM(minute)
ORDER BY (minute, dsp_id, campaign_id, outcome, process)
TTL minute + INTERVAL 400 DAY;
