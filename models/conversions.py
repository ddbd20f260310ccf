"""Postbacks, and the conversions that they fold into."""

from datetime import datetime
from decimal import Decimal
from typing import Literal

from msgspec import Struct, field

from models.messages import Profile

NO_ID = "00000000-0000-0000-0000-000000000000"

Status = Literal["pending", "approved", "rejected"]
# A `void` conversion has lost its postbacks to others, or has moved to another first date.
ConversionStatus = Literal[Status, "void"]
# The last link of source, subscriber, delivery and click that was found.
Attribution = Literal["click", "delivery", "subscriber", "unresolved"]
Outcome = Literal["counted", "duplicate", "late", "unresolved", "flagged"]


def no_profile() -> Profile:
    return Profile(NO_ID, NO_ID, "", "", "", "", "", "", "", "", "", 0, "", "", "", "", "")


class RawRequest(Struct, array_like=True):
    """As it came, but for its secrets."""

    method: str
    query: str
    content_type: str = ""
    body: str = ""
    address: str = ""


class Reading(Struct, array_like=True, kw_only=True):
    """What a config's mapping makes of a request."""

    click_id: str = ""
    delivery_id: str = ""
    subscriber_id: str = ""
    campaign_id: str = ""
    publisher_id: str = ""
    external_id: str = ""
    event_type: str = ""
    status: Literal[Status, ""] = ""
    amount: Decimal | None = None
    currency: str = ""
    problem: str = ""
    explanation: str = ""


class Postback(Struct, array_like=True, kw_only=True):
    at: datetime
    postback_id: str
    config_id: str
    test: bool = False
    request: RawRequest
    reading: Reading = field(default_factory=Reading)
    conversion_id: str = NO_ID
    # So that a writer which crashed while moving it still knows what to fold again.
    former_conversion_ids: list[str] = []
    # The amount in the reporting currency.
    value: Decimal | None = None
    outcome: Outcome = "flagged"
    reason: str = ""
    explanation: str = ""
    attribution: Attribution = "unresolved"
    launch: int = 0
    row: int = 0
    campaign_id: str = NO_ID
    creative_id: str = NO_ID
    subscriber_id: str = NO_ID
    clicked_at: datetime | None = None
    profile: Profile = field(default_factory=no_profile)
    version: int = 0


class ConversionPostback(Struct, array_like=True):
    conversion_id: str
    at: datetime
    postback_id: str


class Conversion(Struct, array_like=True, kw_only=True):
    """A row of `conversions`, and a record of the topic of their changes."""

    # Of its first postback.
    at: datetime
    conversion_id: str
    config_id: str
    click_id: str = ""
    event_type: str = ""
    external_id: str = ""
    status: ConversionStatus
    # As the network stated it, if it did.
    amount: Decimal | None = None
    currency: str = ""
    # In the reporting currency. It is revenue only while the status is `approved`.
    value: Decimal = Decimal(0)
    attribution: Attribution = "unresolved"
    launch: int = 0
    row: int = 0
    campaign_id: str = NO_ID
    creative_id: str = NO_ID
    subscriber_id: str = NO_ID
    clicked_at: datetime | None = None
    profile: Profile = field(default_factory=no_profile)
    # Of the latest postback that changed it.
    changed_at: datetime
    version: int = 0
