"""Reading creatives from a spreadsheet."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from typing import Any, BinaryIO
from zoneinfo import ZoneInfo

from core.currencies.amounts import DecimalMark, read_number
from core.errors import Invalid
from core.tabular.delimited import Limits
from core.tabular.sheets import read_sheet
from core.tabular.values import DateOrder, infer_date_order, read_moment

MAX_FILE_BYTES = 5 * 2**20
MAX_ROWS = 2000

_LIMITS = Limits(unpacked_characters=MAX_FILE_BYTES, lines=50_000, row_characters=200_000)
_NUMBERS = (
    *("weight", "priority", "total_cap", "daily_cap"),
    *("daily_cap_per_subscription", "total_cap_per_subscription"),
)
# As an export of creatives writes them.
_DOCUMENTS = ("buttons", "variants", "targeting_overrides", "vibration")
_HEADERS = {name: [name] for name in (*_NUMBERS, *_DOCUMENTS, "status", "countries")} | {
    "title": ["title", "headline"],
    "body": ["body", "description", "text", "message"],
    "target_url": ["target url", "url", "link", "click url", "landing page", "destination url"],
    "icon_url": ["icon url", "icon"],
    "image_url": ["image url", "image", "banner"],
    "badge_url": ["badge url", "badge"],
    "name": ["name", "creative name", "creative"],
    "language": ["language", "lang"],
    "priority": ["priority", "boost"],
    "valid_from": ["valid from", "start", "start date"],
    "valid_to": ["valid to", "valid until", "end", "end date"],
    "button_1": ["button 1", "button", "button 1 title"],
    "button_1_url": ["button 1 url", "button url"],
    "button_2": ["button 2", "button 2 title"],
    "button_2_url": ["button 2 url"],
}


@dataclass(frozen=True)
class CreativeSheet:
    """Each row is its line and its cells that are not empty, by field."""

    rows: list[tuple[int, dict[str, str]]]
    ignored_columns: list[str]
    zone: ZoneInfo
    date_order: DateOrder | None
    decimal_mark: DecimalMark | None

    def fields_of(self, cells: Mapping[str, str]) -> dict[str, Any]:
        """As the API takes them. Raises ValueError with the field and the cause."""
        fields = {}
        for name, text in cells.items():
            try:
                fields[name] = self._value(name, text)
            except (ValueError, RecursionError) as error:
                raise ValueError(f"{name}: {error}") from error
        for key in ("button_1", "button_2"):
            if key in fields or f"{key}_url" in fields:
                button = {"title": fields.pop(key, ""), "url": fields.pop(f"{key}_url", None)}
                fields.setdefault("buttons", []).append(button)
        if "countries" in fields:
            fields.setdefault("targeting_overrides", {})["countries"] = fields.pop("countries")
        return fields

    def _value(self, name: str, text: str) -> Any:
        if name in _NUMBERS:
            return read_number(text, self.decimal_mark)
        if name in _DOCUMENTS:
            document, kind = json.loads(text), dict if name == "targeting_overrides" else list
            if not isinstance(document, kind):
                raise ValueError("Write it in JSON, as an export of creatives does.")
            return document
        if name in ("valid_from", "valid_to"):
            return self._moment(text, is_end=name == "valid_to")
        if name == "countries":
            return re.findall(r"[^\s,;|]+", text)
        if name == "language":
            return text.replace("_", "-")
        return text.lower() if name == "status" else text.replace("\r\n", "\n")

    def _moment(self, text: str, *, is_end: bool) -> datetime:
        """An end with no time of day includes that day."""
        moment = read_moment(text, self.zone, self.date_order).astimezone(self.zone)
        whole_day = moment.time() == time() and ":" not in text and not re.fullmatch(r"\d{9,}", text)
        return moment + timedelta(days=1) if is_end and whole_day else moment


def read_creatives(
    file: BinaryIO, zone: str, date_order: DateOrder | None, mark: DecimalMark | None, *, needs_url: bool
) -> CreativeSheet:
    sheet = read_sheet(file, _HEADERS, _LIMITS)
    for name in ("title", "target_url") if needs_url else ("title",):
        if name not in sheet.chosen:
            raise sheet.missing(f"the header `{name}`")
    if not 0 < len(sheet.lines) <= MAX_ROWS:
        raise Invalid(
            f"The file has {len(sheet.lines):,} creatives. It can have 1 to {MAX_ROWS:,}.", field="file"
        )
    columns = sheet.columns
    return CreativeSheet(
        rows=[
            (line, {name: texts[at] for name, texts in columns.items() if texts[at]})
            for at, line in enumerate(sheet.lines)
        ],
        ignored_columns=[header for header in sheet.headers if header not in sheet.chosen.values()],
        zone=ZoneInfo(zone),
        date_order=date_order or infer_date_order([*columns["valid_from"], *columns["valid_to"]]),
        decimal_mark=mark
        or sheet.decimal_mark([text for name in _NUMBERS for text in columns[name] if text]),
    )
