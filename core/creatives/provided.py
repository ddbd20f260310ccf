"""Creatives that come from a provider, and what an operator has changed in them."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any, Literal

from pydantic_core import to_jsonable_python

from core.creatives.compliance import Rules
from models.campaigns import Creative

SourceType = Literal["manual", "provider_api"]
SyncStatus = Literal["ok", "invalid", "inactive", "retired"]

# What a provider may set. Editing one of these makes it an override.
PROVIDED_FIELDS = frozenset(
    {
        *("name", "title", "body", "icon_url", "image_url", "badge_url", "target_url", "buttons"),
        *(
            "language",
            "variants",
            "weight",
            "total_cap",
            "daily_cap",
            "valid_from",
            "valid_to",
            "targeting_overrides",
        ),
    }
)


def take_provider_values(creative: Creative, values: Mapping[str, Any], rules: Rules) -> None:
    """Set those of `PROVIDED_FIELDS` that are given and not overridden, and judge the result."""
    creative.provider_values = to_jsonable_python(values)
    creative.sqlmodel_update(column_values(creative, values.keys() - set(creative.overridden_fields)))
    breach = rules.breach_in(creative)
    creative.compliance_problem = breach.message if breach else ""


def column_values(creative: Creative, names: set[str]) -> dict[str, Any]:
    """What the provider last gave for these fields."""
    given = {name: value for name, value in creative.provider_values.items() if name in names}
    dates = {
        name: datetime.fromisoformat(given[name]) for name in ("valid_from", "valid_to") if given.get(name)
    }
    return given | dates
