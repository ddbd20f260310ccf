"""Base classes and field types for what the admin API takes and gives."""

import re
from collections.abc import Collection
from datetime import UTC, datetime
from functools import cache
from typing import Annotated, Any
from uuid import UUID
from zoneinfo import available_timezones

from email_validator import validate_email
from pydantic import (
    AfterValidator,
    AwareDatetime,
    BaseModel,
    ConfigDict,
    Field,
    StringConstraints,
    create_model,
)


class Input(BaseModel):
    model_config = ConfigDict(extra="forbid")


class View(BaseModel):
    model_config = ConfigDict(from_attributes=True, json_schema_serialization_defaults_required=True)


class RecordView(View):
    id: UUID
    created_at: datetime
    updated_at: datetime


def omittable(description: str | None = None) -> Any:
    """A field that may be left out, and then reads as None, but takes null only if its type says so."""
    return Field(default_factory=lambda: None, description=description)


def patch_of(create: type[BaseModel], *, without: Collection[str] = ()) -> type[Input]:
    """The PATCH body that goes with a `...Create` body: the same rules, with every field omittable."""
    fields: dict[str, Any] = {
        name: (field.rebuild_annotation(), omittable(field.description))
        for name, field in create.model_fields.items()
        if name not in without
    }
    return create_model(create.__name__.removesuffix("Create") + "Update", __base__=Input, **fields)


def _without_controls(text: str) -> str:
    if found := re.search(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]", text):
        raise ValueError(f"Remove the control character U+{ord(found[0]):04X}.")
    return text


def _on_one_line(text: str) -> str:
    if "\n" in text or "\r" in text:
        raise ValueError("Use a single line.")
    return text


def _email(text: str) -> str:
    address = validate_email(text, check_deliverability=False, test_environment=True, allow_smtputf8=False)
    return str(address.ascii_email).lower()


@cache
def _time_zones() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones() - {"localtime", "Factory"}}


def _time_zone(text: str) -> str:
    if text.lower() not in _time_zones():
        raise ValueError("Use an IANA time zone, such as Europe/Berlin or UTC.")
    return _time_zones()[text.lower()]


def _in_utc(moment: datetime) -> datetime:
    if not 1970 <= moment.year <= 2200:
        raise ValueError("Use a year from 1970 to 2200.")
    return moment.astimezone(UTC)


_PRINTABLE = AfterValidator(_without_controls)
_ONE_LINE = AfterValidator(_on_one_line)

Text = Annotated[str, StringConstraints(strip_whitespace=True, max_length=2000), _PRINTABLE]
Line = Annotated[str, StringConstraints(strip_whitespace=True, max_length=200), _PRINTABLE, _ONE_LINE]
Name = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200), _PRINTABLE, _ONE_LINE
]
Email = Annotated[str, StringConstraints(strip_whitespace=True, max_length=254), AfterValidator(_email)]
TimeZone = Annotated[Line, AfterValidator(_time_zone)]
Timestamp = Annotated[AwareDatetime, AfterValidator(_in_utc)]
