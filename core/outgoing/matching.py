"""Whether a rule has anything to tell its receiver. Pure rules."""

from datetime import datetime
from uuid import UUID, uuid5

from ch_schema.rows import Subscriber
from models.conversions import Conversion
from models.messages import Profile
from models.outgoing import OutgoingPostback, OutgoingRule


def thread_of(rule: OutgoingRule, subject_id: str) -> UUID:
    return uuid5(rule.id, subject_id)


def covers_subscriber(rule: OutgoingRule, who: Subscriber | Profile) -> bool:
    return (
        _allows(rule.publisher_id, who.publisher_id)
        and _allows(rule.source_id, who.source_id)
        and (not rule.channels or who.channel in rule.channels)
    )


def covers_conversion(rule: OutgoingRule, conversion: Conversion) -> bool:
    event_types = [name.casefold() for name in rule.event_types]
    return (
        conversion.attribution != "unresolved"
        and covers_subscriber(rule, conversion.profile)
        and _allows(rule.campaign_id, conversion.campaign_id)
        and (not event_types or conversion.event_type.casefold() in event_types)
    )


def can_address(rule: OutgoingRule, subscriber: Subscriber | None) -> bool:
    """Somebody who came with no click id is nothing to a traffic source that asks for one."""
    if subscriber is None or subscriber.status == "erased":
        return False
    return bool(subscriber.traffic_click_id) or "{traffic_click_id}" not in rule.url


def is_recent(rule: OutgoingRule, at: datetime) -> bool:
    return at >= rule.active_since


def event_of(conversion: Conversion) -> str:
    return "rejected" if conversion.status == "void" else conversion.status


def is_news(rule: OutgoingRule, conversion: Conversion, payout: str, last: OutgoingPostback | None) -> bool:
    """`last` is what this rule last had to say of this conversion."""
    word = rule.statuses.get(event_of(conversion))
    if word is None:
        return False
    if last is None:
        return conversion.status != "void" and is_recent(rule, conversion.changed_at)
    if conversion.version <= last.version:
        return False
    if word != rule.statuses.get(last.event):
        return True
    # A receiver that cannot tell which conversion is meant would count a new amount as one more.
    can_update = "{payout}" in rule.url and ("{conversion_id}" in rule.url or "{transaction_id}" in rule.url)
    return can_update and event_of(conversion) != "rejected" and payout != last.facts.get("payout")


def _allows(wanted: UUID | None, id: str) -> bool:
    return wanted is None or str(wanted) == id
