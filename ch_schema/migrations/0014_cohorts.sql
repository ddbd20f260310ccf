-- Of days that are over: each subscriber's quarter hours that earned us or a publisher money.
CREATE TABLE IF NOT EXISTS cohort_activity (
    at DateTime('UTC'),
    subscriber_id UUID,
    profile Tuple(
        source_id UUID, publisher_id UUID, channel LowCardinality(String), subid String,
        country LowCardinality(String), language LowCardinality(String), device LowCardinality(String),
        platform LowCardinality(String), browser LowCardinality(String), provider LowCardinality(String),
        timezone LowCardinality(String), subscribed_at UInt32,
        token1 String, token2 String, token3 String, token4 String, token5 String
    ),
    clicks UInt32,
    impressions UInt32,
    dsp_revenue Decimal(38, 9)
)
ENGINE = MergeTree
PARTITION BY toDate(at)
ORDER BY at;
