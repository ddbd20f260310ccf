-- What caps and audiences still need of expired facts: how often each subscriber was `sent` or `shown`.
CREATE TABLE IF NOT EXISTS push_history (
    event LowCardinality(String),
    campaign_id UUID,
    month Date,
    subscriber_id UUID,
    times UInt32,
    last_at DateTime('UTC')
)
ENGINE = ReplacingMergeTree(times)
PARTITION BY month
ORDER BY (event, campaign_id, subscriber_id);

-- Before the latest of these moments `push_history` counts, and from it on the facts do.
CREATE TABLE IF NOT EXISTS history_horizons (horizon DateTime('UTC'))
ENGINE = MergeTree
ORDER BY horizon;

ALTER TABLE postbacks
    ADD INDEX IF NOT EXISTS by_subscriber subscriber_id TYPE bloom_filter(0.005) GRANULARITY 4,
    ADD INDEX IF NOT EXISTS by_transaction reading.external_id TYPE bloom_filter(0.005) GRANULARITY 4;

ALTER TABLE postbacks MATERIALIZE INDEX by_subscriber, MATERIALIZE INDEX by_transaction;
