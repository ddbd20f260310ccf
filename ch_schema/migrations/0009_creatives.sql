ALTER TABLE tracking_events ADD COLUMN IF NOT EXISTS reason LowCardinality(String);

-- What the payload API answered to each trigger. It expires and is erased with the events it is read from.
CREATE OR REPLACE VIEW payload_decisions AS
SELECT
    launch, row, at, subscriber_id, profile.source_id AS source_id, campaign_id, creative_id,
    multiIf(kind = 'resolved', 'selected', reason = 'expired', 'not_found', 'suppressed') AS result, reason
FROM tracking_events FINAL
WHERE kind IN ('resolved', 'withheld');
