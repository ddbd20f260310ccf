"""How each table of facts adds to the counters in `stats`."""

from collections.abc import Mapping
from dataclasses import dataclass

from core.delivery.macros import TOKEN_NAMES

_OF_PROFILE = {
    name: f"profile.{name}"
    for name in (
        *("source_id", "publisher_id", "channel", "subid", "country", "device", "platform", "browser"),
        *("provider", *TOKEN_NAMES),
    )
}
_OF_DELIVERY = {name: name for name in ("launch", "campaign_id", "creative_id")} | _OF_PROFILE
_OURS = "attribution != 'unresolved'"


@dataclass(frozen=True)
class Facts:
    """Both mappings go from a column of `stats` to SQL over `table`, whose time column is `at`."""

    table: str
    dimensions: Mapping[str, str]
    counters: Mapping[str, str]
    condition: str = "true"


FACTS = (
    Facts(
        "push_attempts",
        _OF_DELIVERY | {"reason": "reason"},
        {
            "sent": "countIf(attempt = 1 AND outcome != 'skipped')",
            "skipped": "countIf(outcome = 'skipped')",
            "success": "countIf(outcome = 'success')",
            "fail": "countIf(outcome = 'fail')",
            "invalid_endpoints": "countIf(outcome = 'gone')",
            "unknown": "countIf(outcome = 'unknown')",
            "retries": "countIf(outcome = 'retry')",
        },
    ),
    Facts(
        "tracking_events",
        _OF_DELIVERY,
        {
            "impressions": "countIf(kind = 'impression')",
            "clicks": "countIf(kind = 'click')",
            "closes": "countIf(kind = 'close')",
            "fallbacks": "countIf(kind = 'fallback')",
        },
    ),
    Facts(
        "subscriber_events",
        _OF_PROFILE,
        {
            "subscribed": "countIf(kind IN ('subscribed', 'resubscribed'))",
            "unique_subscribed": "countIf(kind = 'subscribed')",
            "unsubscribed": "countIf(kind IN ('unsubscribed', 'invalidated'))",
        },
    ),
    Facts(
        "funnel_events",
        _OF_PROFILE,
        {
            "visits": "countIf(step = 'visit')",
            "unsupported": "countIf(step = 'unsupported')",
            "prompt_shown": "countIf(step = 'prompt_shown')",
            "permission_accepted": "countIf(step = 'accepted')",
            "permission_denied": "countIf(step = 'denied')",
        },
    ),
    Facts("custom_events", _OF_PROFILE | {"event": "name"}, {"custom_events": "count()"}),
    Facts(
        "conversions",
        _OF_DELIVERY | {"event": "event_type", "postback_config_id": "config_id"},
        {
            "conversions": f"countIf(status = 'approved' AND {_OURS})",
            "pending_conversions": f"countIf(status = 'pending' AND {_OURS})",
            "rejected_conversions": f"countIf(status = 'rejected' AND {_OURS})",
            "revenue": f"sumIf(value, status = 'approved' AND {_OURS})",
            "pending_revenue": f"sumIf(value, status = 'pending' AND {_OURS})",
            "unresolved_revenue": f"sumIf(value, status = 'approved' AND NOT {_OURS})",
        },
        "status != 'void'",
    ),
)
