"""What can be asked of a report, and what it answers."""

from datetime import date, datetime
from typing import Annotated, Any, Literal, Self
from uuid import UUID

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, model_validator

from core.reports.vocabulary import GROUPINGS, Dimension, Metrics, ReportMetrics
from core.resources.fields import Input, Line, Timestamp, TimeZone, View, omittable
from core.resources.listing import any_of

MAX_GROUPINGS = 4


def _split_commas(given: Any) -> Any:
    values = [given] if isinstance(given, str) else given
    return list(dict.fromkeys(filter(None, (name.strip() for value in values for name in value.split(",")))))


def groupings_of(given: Any) -> Any:
    names = (name.removesuffix("_id") for name in _split_commas(given))
    # Each affiliate network has a postback config of its own.
    return list(dict.fromkeys("postback_config" if name == "affiliate_network" else name for name in names))


def _metric(name: str) -> str:
    if name not in ReportMetrics.model_fields:
        raise ValueError(f"There is no metric {name!r}.")
    return name


Day = Annotated[date, Field(ge=date(2000, 1, 1), le=date(2100, 1, 1))]


class Period(Input):
    model_config = ConfigDict(validate_by_name=True)

    first_day: Day | None = Field(None, alias="from", description="Inclusive. Default: from the start.")
    last_day: Day | None = Field(None, alias="to", description="Inclusive. Default: until now.")
    timezone: TimeZone = omittable("Of the days and hours. Default: the system setting.")
    before: Timestamp = omittable("Leaves out the quarter hours that begin at or after this moment.")
    start: Timestamp = omittable("Inclusive, to the second. In place of `from`.")
    end: Timestamp = omittable("Exclusive, to the second. In place of `to`.")
    revenue_date: Literal["conversion", "click"] = Field(
        "conversion", description="Whether a conversion counts at its first postback or at its click."
    )

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.first_day and self.last_day and self.last_day < self.first_day:
            raise ValueError("`to` is earlier than `from`.")
        if (self.start and self.first_day) or (self.end and self.last_day):
            raise ValueError("Give `start` in place of `from`, and `end` in place of `to`, not beside them.")
        if self.start and self.end and self.end < self.start:
            raise ValueError("`end` is earlier than `start`.")
        return self


class ReportSelection(Period):
    group_by: Annotated[list[Dimension], BeforeValidator(groupings_of)] = Field(
        [], max_length=MAX_GROUPINGS, description="Repeat it, or separate with commas."
    )
    metrics: Annotated[list[Annotated[Line, AfterValidator(_metric)]], BeforeValidator(_split_commas)] = (
        Field([], description="Only these are worked out and given. Default: all but `active_subscribers`.")
    )
    compare: bool = Field(False, description="Adds the figures of the equally long period just before.")
    sort: Line = Field("", description="A metric or a grouping, with `-` in front for descending order.")
    campaign_id: list[UUID] = any_of()
    creative_id: list[UUID] = any_of()
    launch_id: list[UUID] = any_of()
    source_id: list[UUID] = any_of()
    publisher_id: list[UUID] = any_of()
    postback_config_id: list[UUID] = any_of()
    channel: list[Line] = any_of()
    subid: list[Line] = any_of()
    country: list[Annotated[Line, AfterValidator(str.upper)]] = any_of()
    device: list[Line] = any_of()
    platform: list[Line] = any_of()
    browser: list[Line] = any_of()
    provider: list[Line] = any_of()
    reason: list[Line] = any_of()
    event: list[Line] = any_of()
    token1: list[Line] = any_of()
    token2: list[Line] = any_of()
    token3: list[Line] = any_of()
    token4: list[Line] = any_of()
    token5: list[Line] = any_of()

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.sort and self.sort.removeprefix("-") not in (*ReportMetrics.model_fields, *self.group_by):
            raise ValueError("`sort` must be a metric or one of the groupings.")
        if self.compare and not (self.first_day or self.start):
            raise ValueError("`compare` needs `from` or `start`.")
        return self

    @property
    def computed(self) -> list[str]:
        """The metrics of a row: those asked for, and the one that it is sorted by."""
        sorted_by = {self.sort.removeprefix("-")} & ReportMetrics.model_fields.keys()
        return list(dict.fromkeys([*(self.metrics or Metrics.model_fields), *sorted_by]))

    @property
    def compared(self) -> list[str]:
        return [name for name in self.computed if self.compare and name in Metrics.model_fields]

    @property
    def columns(self) -> list[str]:
        """The keys of a row."""
        keys: list[str] = []
        for name in self.group_by:
            named = GROUPINGS[name].model or name == "launch"
            keys += [f"{name}_id", f"{name}_name"] if named else [name]
        return [*keys, *self.computed, *(f"previous_{name}" for name in self.compared)]


class ReportExport(ReportSelection):
    chosen: Annotated[list[Line], BeforeValidator(_split_commas)] = Field(
        [], alias="columns", description="The file's columns, in order. Default: all of a row's."
    )

    @model_validator(mode="after")
    def _known_columns(self) -> Self:
        known = self.model_copy(update={"metrics": list(ReportMetrics.model_fields)}).columns
        if unknown := [name for name in self.chosen if name not in known]:
            raise ValueError(f"This report has no column {unknown[0]!r}.")
        return self

    def narrowed(self) -> Self:
        """Works out the metrics that the columns show."""
        names = (name.removeprefix("previous_") for name in self.chosen)
        shown = [name for name in names if name in ReportMetrics.model_fields]
        return self.model_copy(update={"metrics": list(dict.fromkeys([*self.metrics, *shown]))})


class ReportQuery(ReportSelection):
    limit: int = Field(1000, ge=1, le=10_000)
    offset: int = Field(0, ge=0, le=1_000_000_000)


class ReportRow(ReportMetrics):
    """Has the keys of its groupings only. An id is null on facts that have none, such as subscriptions."""

    model_config = ConfigDict(json_schema_serialization_defaults_required=False)

    day: date | None = None
    hour: datetime | None = None
    week: date | None = Field(None, description="Its Monday.")
    month: date | None = Field(None, description="Its first day.")
    weekday: int | None = Field(None, description="Monday is 1.")
    hour_of_day: int | None = None
    campaign_id: UUID | None = None
    campaign_name: str | None = None
    creative_id: UUID | None = None
    creative_name: str | None = None
    launch_id: UUID | None = None
    launch_name: str | None = None
    source_id: UUID | None = None
    source_name: str | None = None
    publisher_id: UUID | None = None
    publisher_name: str | None = None
    postback_config_id: UUID | None = None
    postback_config_name: str | None = None
    channel: str | None = None
    subid: str | None = None
    country: str | None = None
    device: str | None = None
    platform: str | None = None
    browser: str | None = None
    provider: str | None = None
    reason: str | None = None
    event: str | None = None
    token1: str | None = None
    token2: str | None = None
    token3: str | None = None
    token4: str | None = None
    token5: str | None = None
    previous: Metrics | None = Field(None, description="With `compare`: the same row in the period before.")


class Report(View):
    rows: list[ReportRow]
    totals: ReportMetrics = Field(description="Of every row, not only this page's.")
    previous_totals: Metrics | None = Field(None, description="With `compare`.")
    total: int = Field(description="The number of rows on all pages.")
    timezone: str
