"""Dates and flags as people and programs spell them. What could mean two things is refused, not guessed."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, tzinfo
from typing import Literal

from dateutil import parser

DateOrder = Literal["day_first", "month_first"]

_MAX_LENGTH = 100
_DAY_AND_MONTH = re.compile(r"(\d{1,2})([./-]) ?(\d{1,2})\2 ?(\d{4}|\d{2})(?!\d)(.*)", re.ASCII)
_YEAR = re.compile(r"(?<![\d.+])(19|20)\d\d(?!\d)|^\d{1,2}[ -][A-Za-z]{3,9}[ -]\d\d\b")
_UNIX = re.compile(r"(\d{9,10}(?:\.\d+)?)|(\d{12,13})", re.ASCII)
_SPREADSHEET_DAYS = re.compile(r"[3-6]\d{4}([.,]\d+)?", re.ASCII)
_SPREADSHEET_EPOCH = datetime.fromisoformat("1899-12-30")
# Two defaults that share no part show whether the text names a whole day.
_DEFAULTS = (datetime.fromisoformat("2001-01-01"), datetime.fromisoformat("2004-03-03"))
_ROUNDED_ID = re.compile(r"\d([.,]\d+)?E\+\d+")
# Shorter ones, such as 2.0, may be meant as they are.
_ID_AS_FRACTION = re.compile(r"(\d{3,})[.,]0{1,2}", re.ASCII)
_FLAGS = dict.fromkeys(("1", "t", "true", "y", "yes"), True) | dict.fromkeys(
    ("0", "f", "false", "n", "no"), False
)


class AmbiguousDate(ValueError):
    pass


def read_flag(text: str) -> bool:
    flag = _FLAGS.get(re.sub(r"[.,]0+$", "", text.lower()))
    if flag is None:
        raise ValueError(f"{text[:40]!r} is neither yes nor no.")
    return flag


def read_id(text: str, noun: str) -> str:
    """An id that a spreadsheet may have taken for a number."""
    if _ROUNDED_ID.fullmatch(text):
        raise ValueError(f"A spreadsheet has rounded the {noun} {text}. Use the network's own file.")
    return whole[1] if (whole := _ID_AS_FRACTION.fullmatch(text)) else text


def read_moment(text: str, zone: tzinfo, order: DateOrder | None = None) -> datetime:
    """In UTC. `zone` is for a time that names none. Raises ValueError with the cause."""
    try:
        moment = _parse(text, order)
        return (moment if moment.tzinfo else moment.replace(tzinfo=zone)).astimezone(UTC)
    except AmbiguousDate:
        raise
    except (ValueError, ArithmeticError) as error:
        raise ValueError(f"{text[:40]!r} is not a date. Write it like 2025-01-31 14:30.") from error


def read_day(text: str, zone: tzinfo, order: DateOrder | None = None) -> date:
    """The day in `zone`."""
    moment = read_moment(text, zone, order)
    if not 2000 <= moment.year < 2100:
        raise ValueError(f"{text[:40]!r} is not in this century.")
    return moment.astimezone(zone).date()


def infer_date_order(texts: Iterable[str]) -> DateOrder | None:
    """The order that some of a column's dates prove, if none proves the other."""
    proven = {_proven_order(match) for text in texts if (match := _DAY_AND_MONTH.fullmatch(text))} - {None}
    return proven.pop() if len(proven) == 1 else None


def _proven_order(match: re.Match[str]) -> DateOrder | None:
    if int(match[3]) > 12:
        return "month_first"
    # Nowhere is the month written first with dots.
    return "day_first" if int(match[1]) > 12 or match[2] == "." else None


def _parse(text: str, order: DateOrder | None) -> datetime:
    if len(text) > _MAX_LENGTH:
        raise ValueError("too long")
    if unix := _UNIX.fullmatch(text):
        return datetime.fromtimestamp(float(unix[1]) if unix[1] else int(unix[2]) / 1000, UTC)
    if _SPREADSHEET_DAYS.fullmatch(text):
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(float(text.replace(",", ".")) * 86_400))
    if match := _DAY_AND_MONTH.fullmatch(text):
        text = _year_first(match, order)
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    # dateutil reads `GMT+0100` as POSIX does, an hour behind. Browsers and people mean an hour ahead.
    text = re.sub(r"(?:GMT|UTC)([+-][\d:]+)( \(.*\))?$", r"\1", text)
    one, other = (parser.parse(text, default=default, tzinfos=_zone) for default in _DEFAULTS)
    if one != other or not _YEAR.search(text):
        raise ValueError("not a whole date")
    return one


def _year_first(match: re.Match[str], order: DateOrder | None) -> str:
    first, second, year = int(match[1]), int(match[3]), int(match[4])
    order = order or _proven_order(match)
    if order is None and first != second:
        raise AmbiguousDate(f"{match[0]!r} could have the day or the month first. Choose the date order.")
    day, month = (first, second) if order == "day_first" else (second, first)
    return f"{year + 2000 if year < 100 else year:04}-{month:02}-{day:02}{match[5]}"


def _zone(name: str | None, offset: int | None) -> int | None:
    if name and offset is None:
        raise ValueError("an abbreviation such as IST or CST stands for several zones")
    return offset
