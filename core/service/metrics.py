"""Every Prometheus metric. Label values come from fixed sets, never from users."""

from prometheus_client import Counter, Gauge, Histogram

HTTP_SECONDS = Histogram("pushbooster_http_request_seconds", "API latency", ["method", "route", "status"])
SUBSCRIBE_REFUSALS = Counter("pushbooster_subscribe_refusals", "Refused subscriptions", ["reason"])
PAGE_CALL_REFUSALS = Counter("pushbooster_page_call_refusals", "Other refused calls of the SDK", ["reason"])
POSTBACK_REFUSALS = Counter("pushbooster_postback_refusals", "Refused postbacks", ["reason"])
TASKS_QUEUED = Counter("pushbooster_tasks_queued", "Recipients fanned out to the senders")
PUSH_ATTEMPTS = Counter("pushbooster_push_attempts", "Push attempts", ["provider", "outcome", "status"])
PUSHES_IN_FLIGHT = Gauge("pushbooster_pushes_in_flight", "Claimed pushes whose result is not yet stored")
DEAD_LETTERS = Counter("pushbooster_dead_letters", "Records put on the dead-letter topic", ["reason"])
PAYLOAD_DECISIONS = Counter("pushbooster_payload_decisions", "Answers to triggers", ["reason"])
DSP_ANSWERS = Counter("pushbooster_dsp_answers", "What came of asking DSPs", ["outcome"])
DSP_NOTICES = Counter("pushbooster_dsp_notices", "Calls of win notices and trackers", ["result"])
INSERT_SECONDS = Histogram("pushbooster_clickhouse_insert_seconds", "ClickHouse insert latency", ["table"])
