"""Narrowing one creative to a part of its campaign's audience."""

from uuid import UUID

from pydantic import Field

from core.audiences.filters import MAX_VALUES, Browser, Country, DeviceType, Labels, Language, Platform
from core.resources.fields import Input


class Traits(Input):
    """A list is met by any of its values, and an empty one says nothing."""

    source_ids: list[UUID] = Field([], max_length=MAX_VALUES)
    countries: list[Country] = Field([], max_length=MAX_VALUES)
    languages: list[Language] = Field([], max_length=MAX_VALUES, description="`en` also matches `en-US`.")
    channels: Labels = Field([])
    device_types: list[DeviceType] = Field([], max_length=MAX_VALUES)
    platforms: list[Platform] = Field([], max_length=MAX_VALUES)
    browsers: list[Browser] = Field([], max_length=MAX_VALUES)


class Targeting(Traits):
    """A subscriber must meet every list here, and none of those under `exclude`."""

    exclude: Traits = Field(default_factory=Traits)


def language_ranges(tag: str) -> list[str]:
    """`zh-Hant-TW` gives `zh`, `zh-hant` and `zh-hant-tw`."""
    parts = tag.lower().split("-")
    return ["-".join(parts[: count + 1]) for count in range(len(parts))]
