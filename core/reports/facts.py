"""What each table counts, and by which dimensions."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from core.delivery.macros import TOKEN_NAMES

NO_ID = "toUUID('00000000-0000-0000-0000-000000000000')"

OF_SOURCE = ("source_id", "publisher_id")
OF_SUBSCRIBER = ("channel", "subid", "country", "device", "platform", "browser", "provider", *TOKEN_NAMES)
OF_SEND = ("launch", "campaign_id", "creative_id")
# The dimensions that the aggregates have columns for.
STORED = (*OF_SOURCE, *OF_SEND, "reason", "event", *OF_SUBSCRIBER)

EARNINGS = "publisher_earnings"
# For each counter that earns a publisher something: its column in `prices`.
PRICED = {
    "payout": "per_revenue",
    "dsp_revenue": "per_revenue",
    "clicks": "per_click",
    "impressions": "per_impression",
    "unique_subscribed": "per_subscriber",
}


def as_named(names: Iterable[str]) -> dict[str, str]:
    return {name: name for name in names}


def summed(names: Iterable[str]) -> dict[str, str]:
    return {name: f"sum({name})" for name in names}


def blank(dimension: str) -> str:
    return "toUInt32(0)" if dimension == "launch" else NO_ID if dimension.endswith("_id") else "''"


@dataclass(frozen=True)
class Facts:
    """Both mappings go from a name to SQL over `table`. A counter is an aggregate."""

    table: str
    dimensions: Mapping[str, str]
    counters: Mapping[str, str]
    condition: str = "true"
    moment: str = "at"
    has_repeats: bool = True

    def value_of(self, dimension: str) -> str:
        return self.dimensions.get(dimension) or blank(dimension)

    @property
    def rows(self) -> str:
        return f"{self.table} FINAL" if self.has_repeats else self.table

    @property
    def needs_prices(self) -> bool:
        return EARNINGS not in self.counters and not PRICED.keys().isdisjoint(self.counters)


_OF_PROFILE = {name: f"profile.{name}" for name in (*OF_SOURCE, *OF_SUBSCRIBER)}
_OF_DELIVERY = as_named(OF_SEND) | _OF_PROFILE
_OURS = "attribution != 'unresolved'"

# The aggregates are made of these, and have a column for each counter.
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
            "throttled": "countIf(status = 406 OR status = 429)",
            "service_errors": "countIf(status >= 500)",
        },
    ),
    Facts(
        "tracking_events",
        _OF_DELIVERY,
        {
            "impressions": "countIf(kind = 'impression')",
            "clicks": "countIf(kind = 'click')",
            "bot_clicks": "countIf(kind = 'bot_click')",
            "closes": "countIf(kind = 'close')",
            "fallbacks": "countIf(kind = 'fallback')",
        },
        "kind IN ('impression', 'click', 'bot_click', 'close', 'fallback')",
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
    Facts("dsp_events", _OF_DELIVERY, {"dsp_revenue": "sum(value)"}, "amount > 0"),
    Facts("custom_events", _OF_PROFILE | {"event": "name"}, {"custom_events": "count()"}),
)

COUNTED = tuple(dict.fromkeys(name for facts in FACTS for name in facts.counters))

# Stands in for all of FACTS on days that are frozen.
FROZEN = Facts("frozen_stats", as_named(STORED), summed(COUNTED), has_repeats=False)

# These are few, change long after their day and never expire, so reports read them as they are.
CONVERSIONS = Facts(
    "conversions",
    _OF_DELIVERY | {"event": "event_type", "postback_config_id": "config_id"},
    {
        "conversions": f"countIf(status = 'approved' AND {_OURS})",
        "pending_conversions": f"countIf(status = 'pending' AND {_OURS})",
        "rejected_conversions": f"countIf(status = 'rejected' AND {_OURS})",
        "payout": f"sumIf(value, status = 'approved' AND {_OURS})",
        "pending_revenue": f"sumIf(value, status = 'pending' AND {_OURS})",
        "unresolved_revenue": f"sumIf(value, status = 'approved' AND NOT {_OURS})",
    },
    "status != 'void'",
)
CONVERSIONS_BY_CLICK = replace(CONVERSIONS, moment="ifNull(clicked_at, at)")

POSTBACKS = Facts(
    "postbacks",
    _OF_DELIVERY | {"event": "reading.event_type", "postback_config_id": "config_id"},
    {"postbacks": "count()"},
    "NOT test",
)

SUBSCRIBERS = Facts(
    "subscribers_current",
    as_named((*OF_SOURCE, *OF_SUBSCRIBER)),
    {"active_subscribers": "count()"},
    "status = 'active'",
)
