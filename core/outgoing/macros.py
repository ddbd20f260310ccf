"""The `{macro}`s of a rule's URL."""

from ch_schema.rows import Subscriber
from core.delivery.macros import TOKEN_NAMES
from models.conversions import Conversion

_SUBSCRIBER_FIELDS = {
    **{name: name for name in ("traffic_click_id", "source_id", "publisher_id", "channel", "subid")},
    **{name: name for name in ("country", "language", "device", "browser", *TOKEN_NAMES)},
    "os": "platform",
}
_ON_SUBSCRIBE = frozenset({*_SUBSCRIBER_FIELDS, "postback_id", "timestamp"})
# What a test sends in place of a real conversion.
SAMPLE_FACTS = {
    **dict.fromkeys(("conversion_id", "transaction_id", "click_id", "campaign_id", "creative_id"), "test"),
    **{"event_type": "test", "payout": "0"},
}
MACROS_OF_TRIGGER = {
    "subscribe": _ON_SUBSCRIBE,
    "conversion": _ON_SUBSCRIBE | {*SAMPLE_FACTS, "status", "currency"},
}


def subscriber_values(subscriber: Subscriber) -> dict[str, str]:
    return {macro: getattr(subscriber, field) for macro, field in _SUBSCRIBER_FIELDS.items()}


def conversion_facts(conversion: Conversion, currency: str) -> dict[str, str]:
    """All but `status`, whose word is the rule's."""
    return {
        "conversion_id": conversion.conversion_id,
        "transaction_id": conversion.external_id,
        "click_id": conversion.click_id,
        "campaign_id": conversion.campaign_id,
        "creative_id": conversion.creative_id,
        "event_type": conversion.event_type,
        "payout": f"{conversion.value.normalize():f}",
        "currency": currency,
        "timestamp": str(int(conversion.changed_at.timestamp())),
    }
