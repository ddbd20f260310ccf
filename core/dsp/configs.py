"""DSP configs, as the admin reads and changes them."""

from collections.abc import Mapping
from datetime import datetime
from decimal import Decimal
from typing import Any, Literal

from pydantic import Field, field_validator
from sqlalchemy import String

from core.audiences.filters import Country
from core.campaigns.target_urls import check_macros
from core.currencies.amounts import Currency, Money
from core.currencies.rates import NoRate, load_rates
from core.dsp.bids import FEED_MACROS
from core.errors import Invalid
from core.partners.documents import Path
from core.partners.endpoints import Auth, Document, Endpoint, GivenSecret
from core.partners.resource import Partners, PartnerStatus
from core.providers.supply import Floor
from core.resources.context import Context
from core.resources.fields import Input, Name, RecordView, omittable, patch_of
from core.resources.listing import Expression, Filters, any_of, count_of, table_of
from core.resources.references import describe_rows
from models.base import utc_now
from models.campaigns import Campaign
from models.dsp import DspConfig, Pricing

AUCTION_MILLISECONDS = 300

DspProtocol = Literal["openrtb", "feed"]


class DspEndpoint(Endpoint):
    timeout_ms: int = Field(AUCTION_MILLISECONDS, ge=20, le=AUCTION_MILLISECONDS)

    @field_validator("url")
    @classmethod
    def _known_macros(cls, url: str) -> str:
        return check_macros(url, {*FEED_MACROS, "secret"})

    @field_validator("auth")
    @classmethod
    def _takes_no_time(cls, auth: Auth) -> Auth:
        if auth.kind == "oauth2":
            raise ValueError("A DSP takes its key in a header or in the URL.")
        return auth


class ListingMapping(Document):
    """JMESPath, for a feed. In XML, attributes and child elements are read alike."""

    items: Path = Field(
        "", description="Default: the `listing` or `record` elements, or the list at the top."
    )
    price: Path = "bid || cpc || price"
    title: Path = "title"
    body: Path = "descr || description"
    url: Path = "url || link"
    icon: Path = "icon"
    image: Path = "image"
    win_url: Path = "nurl"
    impression_url: Path = "pixel"


class DspConfigCreate(Input):
    name: Name
    status: PartnerStatus = "active"
    protocol: DspProtocol = Field(
        "openrtb", description="OpenRTB 2.5 with Native 1.2, or XML or JSON listings."
    )
    endpoint_config: DspEndpoint
    secret: GivenSecret = omittable("No answer holds it. Empty keeps the stored one.")
    response_mapping: ListingMapping = Field(default_factory=ListingMapping)
    pricing: Pricing = omittable("What its prices are for. Default: `cpm` for OpenRTB, `cpc` for a feed.")
    currency: Currency = "USD"
    floor: Floor = Field(Decimal(0), description="The least price, in its own currency and pricing.")
    ceiling: Decimal = Field(
        Decimal(100),
        gt=0,
        le=1_000_000,
        decimal_places=6,
        description="A higher price is taken for a mistake.",
    )
    assumed_ctr: float = Field(
        0.005, ge=0.00001, le=1, description="Values its CPC bids until its own click rate is known."
    )
    countries: list[Country] = Field(
        [], max_length=300, description="It is asked only for these. Empty is all."
    )
    max_requests_per_second: int = Field(
        0, ge=0, le=1_000_000, description="From each process. 0 is unlimited."
    )


class DspConfigView(RecordView):
    name: str
    status: PartnerStatus
    protocol: DspProtocol
    host: str
    endpoint_config: DspEndpoint
    secret_set_at: datetime | None
    response_mapping: ListingMapping
    pricing: Pricing
    currency: str
    floor: Money
    ceiling: Money
    assumed_ctr: float
    countries: list[str]
    max_requests_per_second: int
    campaign_count: int


class DspConfigFilters(Filters):
    status: list[PartnerStatus] = any_of()
    protocol: list[DspProtocol] = any_of()


class DspConfigs(Partners[DspConfig, DspConfigView]):
    noun = "DSP config"
    model = DspConfig
    view = DspConfigView
    filters = DspConfigFilters
    searched = ("name", "host", "protocol")
    create_input = DspConfigCreate
    update_input = patch_of(DspConfigCreate)

    def computed(self) -> Mapping[str, Expression]:
        asking = table_of(Campaign).c.dsp_config_ids.has_key(self.table.c.id.cast(String))
        count = count_of(Campaign, asking, Campaign.type == "dsp", Campaign.status != "archived")
        return {**super().computed(), "campaign_count": count}

    async def build(self, context: Context, values: dict[str, Any]) -> DspConfig:
        pricing = values["pricing"] or ("cpm" if values["protocol"] == "openrtb" else "cpc")
        return await super().build(context, values | {"pricing": pricing})

    async def check(self, context: Context, record: DspConfig, previous: Mapping[str, Any]) -> None:
        if record.floor > record.ceiling:
            raise Invalid("The floor is above the ceiling.", field="floor")
        if "currency" in previous:
            rates = await load_rates(context.session, [record.currency])
            try:
                rates.rate(record.currency, utc_now().date())
            except NoRate as error:
                raise Invalid(f"{error} Add one under exchange rates.", field="currency") from None

    async def dependants(self, context: Context, record: DspConfig) -> list[str]:
        campaigns = table_of(Campaign)
        return await describe_rows(
            context.session, campaigns, campaigns.c.dsp_config_ids.has_key(str(record.id))
        )


DSP_CONFIGS = DspConfigs()
