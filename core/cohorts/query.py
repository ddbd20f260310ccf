"""What can be asked about cohorts, and what is answered."""

from datetime import date
from typing import Annotated, Literal, Self
from uuid import UUID

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, model_validator

from core.cohorts.figures import LAST_DAY, CohortDay, CohortTotals, Worth
from core.reports.query import Day, groupings_of
from core.reports.vocabulary import GROUPINGS
from core.resources.fields import Input, Line, TimeZone, View, omittable
from core.resources.listing import any_of

CohortDimension = Literal[
    "day", "week", "month", "source", "publisher", "channel", "subid", "country", "device", "platform",
    "browser", "provider", "token1", "token2", "token3", "token4", "token5",
]  # fmt: skip

# In a file or as `sort`, `ltv_day_7` is that figure of the seventh day.
BY_DAY = ("subscribers", "revenue", "ltv", "worth", "profit", "roi", "unsubscribe_rate")


class CohortFilters(Input):
    """Those of a report that describe a subscriber."""

    source_id: list[UUID] = any_of()
    publisher_id: list[UUID] = any_of()
    channel: list[Line] = any_of()
    subid: list[Line] = any_of()
    country: list[Annotated[Line, AfterValidator(str.upper)]] = any_of()
    device: list[Line] = any_of()
    platform: list[Line] = any_of()
    browser: list[Line] = any_of()
    provider: list[Line] = any_of()
    token1: list[Line] = any_of()
    token2: list[Line] = any_of()
    token3: list[Line] = any_of()
    token4: list[Line] = any_of()
    token5: list[Line] = any_of()


class CohortSelection(CohortFilters):
    model_config = ConfigDict(validate_by_name=True)

    first_day: Day | None = Field(
        None, alias="from", description="The first subscription date. Default: all."
    )
    last_day: Day | None = Field(None, alias="to", description="The last subscription date. Default: today.")
    timezone: TimeZone = omittable("Of the dates. Default: the system setting.")
    group_by: Annotated[list[CohortDimension], BeforeValidator(groupings_of)] = Field(
        [], max_length=3, description="`day`, `week` and `month` are those of the subscription."
    )
    days: list[Annotated[int, Field(ge=0, le=LAST_DAY)]] = Field(
        [0, 1, 3, 7, 14, 30], max_length=20, description="Day 0 is the date of the subscription."
    )
    sort: Line = Field("", description="A grouping, a figure or one such as `roi_day_7`; `-` for descending.")

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.first_day and self.last_day and self.last_day < self.first_day:
            raise ValueError("`to` is earlier than `from`.")
        if self.sort and self.sort.removeprefix("-") not in (
            *self.group_by,
            *Worth.model_fields,
            *self.by_day,
        ):
            raise ValueError("`sort` must be a figure or one of the groupings.")
        return self

    @property
    def by_day(self) -> list[str]:
        return [f"{name}_day_{day}" for name in BY_DAY for day in self.days]

    @property
    def fields(self) -> list[str]:
        """Of a row in a file."""
        keys: list[str] = []
        for name in self.group_by:
            keys += [f"{name}_id", f"{name}_name"] if GROUPINGS[name].model else [name]
        return [*keys, *Worth.model_fields, "payback_day", *self.by_day]


class CohortExport(CohortSelection):
    columns: list[Line] = Field([], max_length=200, description="In order. Default: all.")

    @model_validator(mode="after")
    def _known(self) -> Self:
        if unknown := [name for name in self.columns if name not in self.fields]:
            raise ValueError(f"These cohorts have no column {unknown[0]!r}.")
        return self


class CohortQuery(CohortSelection):
    limit: int = Field(100, ge=1, le=10_000)
    offset: int = Field(0, ge=0, le=1_000_000_000)


class CohortKeys(View):
    """A row has the keys of its groupings only."""

    model_config = ConfigDict(json_schema_serialization_defaults_required=False)

    day: date | None = None
    week: date | None = None
    month: date | None = None
    source_id: UUID | None = None
    source_name: str | None = None
    publisher_id: UUID | None = None
    publisher_name: str | None = None
    channel: str | None = None
    subid: str | None = None
    country: str | None = None
    device: str | None = None
    platform: str | None = None
    browser: str | None = None
    provider: str | None = None
    token1: str | None = None
    token2: str | None = None
    token3: str | None = None
    token4: str | None = None
    token5: str | None = None


class CohortRow(CohortTotals, CohortKeys):
    model_config = ConfigDict(json_schema_serialization_defaults_required=False)


class Cohorts(View):
    rows: list[CohortRow]
    totals: CohortTotals = Field(description="Of every row, not only this page's.")
    curve: list[CohortDay] = Field(description="Of all rows together, for every day that they have reached.")
    total: int = Field(description="The number of rows on all pages.")
    timezone: str
