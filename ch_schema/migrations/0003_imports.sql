-- Empty unless the subscriber came from a file.
ALTER TABLE subscribers_current ADD COLUMN IF NOT EXISTS import_id LowCardinality(String);
