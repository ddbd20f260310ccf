"""When a schedule runs, as the operator states it: in local times."""

from datetime import datetime
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    Field,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    field_validator,
    model_validator,
)

from core.caps.limits import ClockTime
from core.resources.fields import Input, TimeZone

OWN_ZONES = "subscriber"

Weekday = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]


def _local(moment: datetime) -> datetime:
    if moment.tzinfo:
        raise ValueError("Give a local time with no offset, such as 2030-05-01T09:00. `timezone` places it.")
    if not 2000 <= moment.year <= 2099:
        raise ValueError("Use a year from 2000 to 2099.")
    return moment.replace(microsecond=0)


def _or_own_zones(value: Any, as_zone: ValidatorFunctionWrapHandler) -> Any:
    return value if value == OWN_ZONES else as_zone(value)


LocalTime = Annotated[datetime, AfterValidator(_local)]


class WeeklySlot(Input):
    days: list[Weekday] = Field(min_length=1, max_length=7)
    time: ClockTime


class Timing(Input):
    kind: Literal["once", "weekly", "interval"]
    timezone: Annotated[TimeZone, WrapValidator(_or_own_zones)] = Field(
        description="An IANA zone, or `subscriber` for each subscriber's own."
    )
    starts_at: LocalTime | None = Field(
        None, validate_default=True, description="The only run, an interval's first, or when weeks begin."
    )
    ends_at: LocalTime | None = Field(None, description="No run comes after this.")
    slots: list[WeeklySlot] = Field([], max_length=50, validate_default=True, description="For `weekly`.")
    every_minutes: int | None = Field(
        None,
        ge=5,
        le=366 * 1440,
        validate_default=True,
        description="For `interval`. Whole days keep the time of day across clock changes.",
    )

    @field_validator("starts_at")
    @classmethod
    def _has_a_start(cls, start: datetime | None, info: ValidationInfo) -> datetime | None:
        if start is None and info.data.get("kind") in ("once", "interval"):
            raise ValueError("Give the date and time of the first run.")
        return start

    @field_validator("slots", "every_minutes")
    @classmethod
    def _suits_the_kind(cls, value: Any, info: ValidationInfo) -> Any:
        kind = "weekly" if info.field_name == "slots" else "interval"
        if "kind" in info.data and bool(value) != (info.data["kind"] == kind):
            raise ValueError(
                f"This is only for the kind `{kind}`." if value else f"The kind `{kind}` needs this."
            )
        return value

    @model_validator(mode="after")
    def _ends_after_it_starts(self) -> Self:
        if self.starts_at and self.ends_at and self.ends_at < self.starts_at:
            raise ValueError("The schedule must not end before it starts.")
        return self
