"""Who a campaign reaches, and who is in a segment."""

from typing import Annotated, Literal, Self
from uuid import UUID

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints, model_validator

from core.resources.fields import Timestamp, TimeZone

MAX_VALUES = 1000
MAX_SEGMENTS = 20
MAX_PAST_EVENTS = 5
_MAX_DAYS = 3650
# Escaped, a list still has to fit the 128 KB that ClickHouse takes in one parameter.
_MAX_LIST_BYTES = 60_000

Country = Annotated[str, StringConstraints(pattern=r"^[A-Za-z]{2}$", to_upper=True)]
Language = Annotated[str, StringConstraints(pattern=r"^[A-Za-z]{2,3}(-[A-Za-z0-9]{1,8}){0,3}$")]
Label = Annotated[str, StringConstraints(max_length=200, pattern=r"^[^\x00-\x1f]*$")]
DeviceType = Literal["desktop", "mobile", "tablet", "other"]
Platform = Literal["android", "ios", "windows", "macos", "linux", "chromeos", "other"]
Browser = Literal["chrome", "firefox", "safari", "edge", "opera", "samsung", "yandex", "other"]


def _not_too_long(labels: list[str]) -> list[str]:
    if sum(len(label.encode()) for label in labels) > _MAX_LIST_BYTES:
        raise ValueError(f"Together these values are longer than {_MAX_LIST_BYTES:,} bytes.")
    return labels


Labels = Annotated[list[Label], Field(max_length=MAX_VALUES), AfterValidator(_not_too_long)]


class PastEvent(BaseModel):
    """Subscribers who were sent, were shown or clicked a push, or converted. With no campaign, any counts."""

    model_config = ConfigDict(extra="forbid")

    event: Literal["sent", "shown", "clicked", "converted"]
    at_least: int = Field(1, ge=1, le=10_000, description="How many pushes, or approved conversions.")
    within_hours: int | None = Field(None, ge=1, le=_MAX_DAYS * 24, description="Null is at any time.")
    this_campaign: bool = Field(False, description="In a segment, this is the campaign that uses it.")
    campaign_ids: list[UUID] = Field([], max_length=100)


class Criteria(BaseModel):
    """A list is met by any of its values. Empty lists and null bounds say nothing."""

    model_config = ConfigDict(extra="forbid")

    source_ids: list[UUID] = Field([], max_length=MAX_VALUES)
    publisher_ids: list[UUID] = Field([], max_length=MAX_VALUES)
    segment_ids: list[UUID] = Field([], max_length=MAX_SEGMENTS)
    countries: list[Country] = Field([], max_length=MAX_VALUES)
    regions: Labels = Field([], description="In any letter case.")
    cities: Labels = Field([], description="In any letter case.")
    timezones: list[TimeZone] = Field([], max_length=MAX_VALUES, description="Older names match too.")
    languages: list[Language] = Field([], max_length=MAX_VALUES, description="`en` also matches `en-US`.")
    channels: Labels = []
    subids: Labels = []
    token1: Labels = []
    token2: Labels = []
    token3: Labels = []
    token4: Labels = []
    token5: Labels = []
    device_types: list[DeviceType] = Field([], max_length=MAX_VALUES)
    platforms: list[Platform] = Field([], max_length=MAX_VALUES)
    browsers: list[Browser] = Field([], max_length=MAX_VALUES)
    min_age_days: int | None = Field(None, ge=0, le=_MAX_DAYS, description="The first 24 hours are day 0.")
    max_age_days: int | None = Field(None, ge=0, le=_MAX_DAYS, description="Inclusive.")
    subscribed_from: Timestamp | None = Field(None, description="Inclusive.")
    subscribed_to: Timestamp | None = Field(None, description="Exclusive.")
    history: list[PastEvent] = Field([], max_length=MAX_PAST_EVENTS, description="Each is a criterion.")

    @model_validator(mode="after")
    def _ranges_run_forwards(self) -> Self:
        if self.max_age_days is not None and self.max_age_days < (self.min_age_days or 0):
            raise ValueError("The greatest subscription age is below the least.")
        if self.subscribed_from and self.subscribed_to and self.subscribed_to <= self.subscribed_from:
            raise ValueError("The range of subscription dates must end later than it starts.")
        return self


class AudienceFilters(Criteria):
    """A subscriber must meet every criterion here, and none of those under `exclude`."""

    exclude: Criteria = Field(default_factory=Criteria)

    def named_segments(self) -> list[UUID]:
        return [*self.segment_ids, *self.exclude.segment_ids]


class AudienceFiltersView(AudienceFilters):
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)
