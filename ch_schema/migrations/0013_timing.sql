-- `first_id` is empty unless the subscriber took over from an earlier subscription, and then names the first.
-- An `adopted` one had subscribed before it came here: by import, or through another platform's script.
ALTER TABLE subscribers_current
    ADD COLUMN IF NOT EXISTS first_id String,
    ADD COLUMN IF NOT EXISTS adopted Bool;

-- Whom each launch of a sequence step or a best-time campaign took, by the id of their first subscription.
-- No other launch of the campaign takes them before `until`, which is never unless they were released.
-- `day` is the subscriber's own for `daily` turns.
CREATE TABLE IF NOT EXISTS turns (
    campaign_id UUID,
    day Date,
    subscriber_id UUID,
    launch UInt32,
    at DateTime('UTC'),
    daily Bool,
    released UInt8,
    until DateTime('UTC')
)
ENGINE = ReplacingMergeTree(released)
PARTITION BY (daily, toYYYYMM(day))
ORDER BY (campaign_id, day, subscriber_id, launch)
TTL day + INTERVAL 7 DAY DELETE WHERE daily;

-- Outlasts the events, and is far smaller.
CREATE TABLE IF NOT EXISTS last_clicks (
    campaign_id UUID,
    subscriber_id UUID,
    at DateTime('UTC')
)
ENGINE = ReplacingMergeTree(at)
ORDER BY (campaign_id, subscriber_id);

CREATE MATERIALIZED VIEW IF NOT EXISTS keep_last_clicks TO last_clicks AS
SELECT campaign_id, subscriber_id, toDateTime(at) AS at FROM tracking_events WHERE kind = 'click';

INSERT INTO last_clicks SELECT campaign_id, subscriber_id, toDateTime(at) FROM tracking_events WHERE kind = 'click';

-- Launches whose hour was picked for each recipient. They say nothing of which hour suits people at large.
CREATE TABLE IF NOT EXISTS tailored_launches (launch UInt32)
ENGINE = ReplacingMergeTree
ORDER BY launch;

-- The next three have a partition for each computation of the profiles. Arrays go by local hour.
-- `hour_counts` is working material, and is dropped when the computation ends.
CREATE TABLE IF NOT EXISTS hour_counts (
    run UInt32,
    subscriber_id UUID,
    source_id UUID,
    pushes Array(UInt16),
    clicks Array(UInt16)
)
ENGINE = MergeTree
PARTITION BY run
ORDER BY subscriber_id;

-- The hours to send at, best first. A subscriber who has not clicked has no row, and goes by its source.
CREATE TABLE IF NOT EXISTS subscriber_hours (
    run UInt32,
    subscriber_id UUID,
    ranking Array(UInt8)
)
ENGINE = MergeTree
PARTITION BY run
ORDER BY subscriber_id;

-- The row with the zero id is of all sources. It is written last, and makes its run the one in force.
CREATE TABLE IF NOT EXISTS source_hours (
    run UInt32,
    source_id UUID,
    rates Array(Float32),
    ranking Array(UInt8)
)
ENGINE = MergeTree
PARTITION BY run
ORDER BY source_id;
