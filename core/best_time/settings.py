"""A campaign's best-time mode, as the operator states it."""

from typing import Annotated, Self, get_args

from pydantic import ConfigDict, Field, model_validator

from core.resources.fields import Input
from core.schedules.timing import Weekday

Hour = Annotated[int, Field(ge=0, le=23)]


class BestTime(Input):
    """Each subscriber gets one push a day, at an hour of their own clock."""

    model_config = ConfigDict(json_schema_serialization_defaults_required=True)

    first_hour: Hour = 8
    last_hour: Hour = Field(21, description="Inclusive. An hour that a subscriber chose may lie outside.")
    days: list[Weekday] = Field(list(get_args(Weekday)), min_length=1, max_length=7)
    control_percent: int = Field(10, ge=1, le=50, description="Drawn each day, and sent to at one hour.")
    control_hour: Hour | None = Field(None, description="Default: the best single hour that is known.")
    explore_percent: int = Field(5, ge=1, le=40, description="Drawn each day, and sent to at a random hour.")

    @model_validator(mode="after")
    def _within_a_day(self) -> Self:
        if self.last_hour < self.first_hour:
            raise ValueError("The last hour is before the first.")
        return self
