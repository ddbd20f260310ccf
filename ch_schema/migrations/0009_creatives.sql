ALTER TABLE tracking_events ADD COLUMN IF NOT EXISTS reason LowCardinality(String);

-- What the payload API answered to each trigger. It expires and is erased with the events it is read from.
CREATE OR REPLACE VIEW payload_decisions AS
SELECT
    launch, row, at, subscriber_id, profile.source_id AS source_id, campaign_id, creative_id,
    multiIf(kind = 'resolved', 'selected', reason = 'expired', 'not_found', 'suppressed') AS result, reason
FROM tracking_events FINAL
WHERE kind IN ('resolved', 'withheld');

-- When each subscriber was sent (`sent`) or shown (`impression`) each creative, and where its last cycle
-- ended (`finished`). `core.rotation.selection` describes the stamps. A fact that comes twice changes no answer.
CREATE TABLE IF NOT EXISTS creative_exposures (
    campaign_id UUID,
    kind LowCardinality(String),
    subscriber_id UUID,
    shard UInt8 MATERIALIZED cityHash64(subscriber_id) % 256,
    creative_id UUID,
    latest SimpleAggregateFunction(max, UInt64),
    stamps SimpleAggregateFunction(groupArrayArray, Array(UInt64))
)
ENGINE = AggregatingMergeTree
ORDER BY (campaign_id, kind, shard, subscriber_id, creative_id)
TTL toDateTime(bitShiftRight(latest, 31)) + INTERVAL 180 DAY
SETTINGS index_granularity = 2048;

-- A push that waits for a retry, or got no answer, may yet be seen.
CREATE MATERIALIZED VIEW IF NOT EXISTS exposures_from_attempts TO creative_exposures AS
SELECT
    campaign_id, 'sent' AS kind, subscriber_id, creative_id,
    bitShiftLeft(toUInt64(at), 31) + launch AS latest, [latest] AS stamps
FROM push_attempts
WHERE attempt = 1 AND outcome IN ('success', 'retry', 'unknown') AND reason != 'claims_lost'
    AND creative_id != defaultValueOfTypeName('UUID');

-- A creative that the payload API put in, or gave for a trigger of no launch, is in no attempt.
CREATE MATERIALIZED VIEW IF NOT EXISTS exposures_from_events TO creative_exposures AS
SELECT campaign_id, exposure AS kind, subscriber_id, creative_id, latest, [latest] AS stamps FROM (
    SELECT
        campaign_id, if(kind = 'impression', 'impression', 'sent') AS exposure, subscriber_id, creative_id,
        bitShiftLeft(toUInt64(toUnixTimestamp(at)), 31)
            + if(launch = 0, row % 0x40000000 + 0x40000000, launch) AS latest
    FROM tracking_events
    WHERE (kind = 'impression' OR (kind = 'resolved' AND (launch = 0 OR reason = 'replaced')))
        AND creative_id != defaultValueOfTypeName('UUID')
);
