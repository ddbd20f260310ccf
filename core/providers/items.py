"""From one of a provider's items to a creative's fields, and what is wrong with them."""

import json
import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache
from typing import Any

from pydantic import TypeAdapter, ValidationError

from core.campaigns.creatives import CreativeCreate
from core.creatives.texts import literal
from core.partners.documents import MASK, link_of, pick, shortened, text_of
from core.providers.mappings import ResponseMapping
from core.tabular.values import read_moment

_MAX_ID_LENGTH = 500
_MAX_RAW_CHARACTERS = 20_000
_TITLE_LENGTH, _BODY_LENGTH = 190, 500
_LABELS = {
    "title": "Title",
    "body": "Body",
    "target_url": "Link",
    "icon_url": "Icon",
    "image_url": "Image",
    "daily_cap": "Daily cap",
    "total_cap": "Total cap",
    "valid_from": "Start",
    "valid_to": "End",
    "status": "Status",
}


@dataclass
class Item:
    """`values` has the fields that are sound, and `problems` the others. Without an id it is not stored."""

    external_id: str
    raw: Any
    values: dict[str, Any] = field(default_factory=dict)
    problems: dict[str, str] = field(default_factory=dict)
    status: str = ""
    is_active: bool = True
    updated_at: datetime | None = None

    def problem(self, overridden: Collection[str] = ()) -> str:
        found = (f"{_LABELS[name]}: {text}" for name, text in self.problems.items() if name not in overridden)
        return " ".join(found)


def read_item(raw: Any, mapping: ResponseMapping, require_body: bool) -> Item:
    id, text = text_of(pick(raw, mapping.external_id)), json.dumps(raw, ensure_ascii=False)
    kept = raw if len(text) <= _MAX_RAW_CHARACTERS else {"beginning": text[:_MAX_RAW_CHARACTERS]}
    item = Item(id if len(id) <= _MAX_ID_LENGTH else "", kept)
    for name in _LABELS.keys() - {"status"}:
        if path := getattr(mapping, name):
            try:
                item.values[name] = _field(name).validate_python(_value(name, pick(raw, path), mapping))
            except ValidationError as error:
                item.problems[name] = error.errors()[0]["msg"].removeprefix("Value error, ").rstrip(".") + "."
            except ValueError as error:
                item.problems[name] = str(error)
    if title := item.values.get("title"):
        item.values["name"] = title
    if require_body and not item.values.get("body"):
        item.problems.setdefault("body", "It is missing.")
    start, end = item.values.get("valid_from"), item.values.get("valid_to")
    if start and end and end <= start:
        item.problems["valid_to"] = "It is not later than the start."
        del item.values["valid_from"], item.values["valid_to"]
    if mapping.status:
        item.status = shortened(text_of(pick(raw, mapping.status)), 100)
        item.is_active = item.status.lower() in map(str.lower, mapping.active_values)
        if not item.status:
            item.problems["status"] = "It is missing."
    with suppress(ValueError):
        item.updated_at = _moment(text_of(pick(raw, mapping.updated_at)))
    item.problems = {name: item.problems[name] for name in _LABELS if name in item.problems}
    return item


@cache
def _field(name: str) -> TypeAdapter[Any]:
    return TypeAdapter(CreativeCreate.model_fields[name].rebuild_annotation())


def _value(name: str, given: Any, mapping: ResponseMapping) -> Any:
    text = text_of(given)
    if MASK in text:
        raise ValueError("It holds the provider's credential, which subscribers must not see.")
    if not text and name in ("title", "target_url"):
        raise ValueError("It is missing.")
    match name:
        case "title" | "body":
            return literal(shortened(text, _TITLE_LENGTH if name == "title" else _BODY_LENGTH))
        case "target_url":
            return _target(link_of(text), mapping)
        case "icon_url" | "image_url":
            return link_of(text) or None
        case "valid_from" | "valid_to":
            return _moment(text)
    return text or 0


def _moment(text: str) -> datetime | None:
    return read_moment(text, UTC) if text else None


def _target(url: str, mapping: ResponseMapping) -> str:
    if replacements := mapping.url_replacements:
        theirs = "|".join(map(re.escape, sorted(replacements, key=len, reverse=True)))
        url = re.sub(theirs, lambda found: replacements[found[0]], url)
    if suffix := mapping.url_suffix.lstrip("?&"):
        start, mark, fragment = url.partition("#")
        url = f"{start}{'&' if '?' in start else '?'}{suffix}{mark}{fragment}"
    return url
