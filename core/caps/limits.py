"""The limits that an operator puts on a campaign. Caps count recipients tried, and 0 is unlimited."""

from datetime import time
from typing import Annotated, Any, Literal, Self
from uuid import UUID

from pydantic import AfterValidator, Field, model_validator

from core.audiences.filters import MAX_VALUES, Country, Label
from core.errors import Conflict
from core.resources.fields import Input

MAX_CAP = 2_000_000_000

Cap = Annotated[int, Field(ge=0, le=MAX_CAP, description="0 is unlimited.")]


def _whole_minute(moment: time) -> time:
    if moment.tzinfo or moment.second or moment.microsecond:
        raise ValueError("Use hours and minutes, such as 22:00.")
    return moment


ClockTime = Annotated[time, AfterValidator(_whole_minute)]


class Caps(Input):
    """Publisher, country and channel caps are per day. A listed one overrides the `each_` cap."""

    total: Cap = 0
    daily: Cap = 0
    hourly: Cap = 0
    each_publisher: Cap = 0
    each_country: Cap = 0
    each_channel: Cap = 0
    publishers: dict[UUID, Cap] = Field({}, max_length=MAX_VALUES)
    countries: dict[Country, Cap] = Field({}, max_length=MAX_VALUES)
    channels: dict[Label, Cap] = Field({}, max_length=MAX_VALUES)


class FrequencyCaps(Input):
    """Pushes of this campaign to one subscriber."""

    daily: Cap = 0
    total: Cap = 0


class QuietHours(Input):
    """From `start` until `end` nobody is pushed: first attempts are skipped, and retries wait."""

    start: ClockTime
    end: ClockTime
    zone: Literal["subscriber", "campaign"] = "subscriber"

    @model_validator(mode="after")
    def _not_all_day(self) -> Self:
        if self.start == self.end:
            raise ValueError("Quiet hours must end at another time than they start.")
        return self


class Scaling(Input):
    percent: int = Field(ge=-99, le=1000, description="20 raises the caps by a fifth, and -50 halves them.")


def scale_cap(cap: int, percent: int) -> int:
    # Rounding down to 0 would lift the cap.
    return cap and min(max(1, (cap * (100 + percent) + 50) // 100), MAX_CAP)


def scale_caps(caps: Caps, percent: int) -> Caps:
    def scale(value: Any) -> Any:
        if isinstance(value, dict):
            return {name: scale(cap) for name, cap in value.items()}
        return scale_cap(value, percent)

    values = caps.model_dump()
    if not any(any(value.values()) if isinstance(value, dict) else value for value in values.values()):
        raise Conflict("This campaign has no caps to scale. Set one first.", code="no_caps")
    return Caps(**scale(values))
