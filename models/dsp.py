"""DSP configs, and what auctions put on Kafka."""

from datetime import datetime
from decimal import Decimal
from typing import Literal

from msgspec import Struct
from sqlalchemy.dialects.postgresql import JSONB
from sqlmodel import Field

from models.messages import Profile
from models.partners import Partner

Pricing = Literal["cpc", "cpm"]
DspEventKind = Literal["won", "impression", "click"]


class DspConfig(Partner, table=True):
    __tablename__ = "dsp_configs"

    protocol: str
    pricing: str
    currency: str
    floor: Decimal = Field(max_digits=18, decimal_places=6)
    ceiling: Decimal = Field(max_digits=18, decimal_places=6)
    assumed_ctr: float
    countries: list[str] = Field(sa_type=JSONB)
    max_requests_per_second: int


class Sale(Struct, array_like=True, gc=False):
    """What a won bid pays and where it leads. It is sealed into the notification's links."""

    pricing: Pricing
    price: Decimal
    currency: str
    url: str


class Offer(Struct):
    """A bid's notification, and the URLs to call when each event happens."""

    sale: Sale
    title: str
    body: str
    icon: str
    image: str
    notices: dict[DspEventKind, list[str]]


class DspEvent(Struct, array_like=True, gc=False, tag="event"):
    """A won bid is reported with its DSP's id as `creative_id`. Only `won` has the `offer`, as JSON."""

    launch: int
    row: int
    kind: DspEventKind
    at: datetime
    campaign_id: str
    creative_id: str
    subscriber_id: str
    profile: Profile
    amount: Decimal
    currency: str
    offer: str = ""


class Tally(Struct, array_like=True, tag="tally"):
    """One process's running count of a DSP's answers with one outcome. A larger count replaces it."""

    dsp_id: str
    minute: int
    campaign_id: str
    outcome: str
    process: str
    requests: int
    # How many answers took 0 to 9 ms, 10 to 19 ms and so on.
    latencies: list[int]
    problem: str
