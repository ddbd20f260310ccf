"""Who a campaign reaches."""

from typing import Annotated, Literal
from uuid import UUID

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

MAX_VALUES = 1000

Country = Annotated[str, StringConstraints(pattern=r"^[A-Za-z]{2}$", to_upper=True)]
Language = Annotated[str, StringConstraints(pattern=r"^[A-Za-z]{2,3}(-[A-Za-z0-9]{1,8}){0,3}$")]
Label = Annotated[str, StringConstraints(max_length=200, pattern=r"^[^\x00-\x1f]*$")]
DeviceType = Literal["desktop", "mobile", "tablet", "other"]
Platform = Literal["android", "ios", "windows", "macos", "linux", "chromeos", "other"]
Browser = Literal["chrome", "firefox", "safari", "edge", "opera", "samsung", "yandex", "other"]


class AudienceFilters(BaseModel):
    """A subscriber must match every list that is not empty."""

    model_config = ConfigDict(extra="forbid")

    source_ids: list[UUID] = Field([], max_length=MAX_VALUES)
    publisher_ids: list[UUID] = Field([], max_length=MAX_VALUES)
    countries: list[Country] = Field([], max_length=MAX_VALUES)
    languages: list[Language] = Field([], max_length=MAX_VALUES, description="`en` also matches `en-US`.")
    channels: list[Label] = Field([], max_length=MAX_VALUES)
    subids: list[Label] = Field([], max_length=MAX_VALUES)
    device_types: list[DeviceType] = Field([], max_length=MAX_VALUES)
    platforms: list[Platform] = Field([], max_length=MAX_VALUES)
    browsers: list[Browser] = Field([], max_length=MAX_VALUES)
