"""Single cells of a cost file. Each function raises ValueError with the cause."""

import re

from pydantic import TypeAdapter, ValidationError

from core.currencies.units import currencies_of
from core.resources.fields import TimeZone
from core.tabular.values import read_id

_ZONE = TypeAdapter(TimeZone)
_WHOLE_HOURS = re.compile(r"(?:UTC|GMT)? ?([+-]\d\d?)(?::?00)?", re.IGNORECASE)
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")
_MAX_LABEL = 200


def read_label(text: str, noun: str) -> str:
    if len(text) > _MAX_LABEL or _CONTROL.search(text):
        raise ValueError(f"The {noun} must be one line of at most {_MAX_LABEL} characters.")
    return read_id(text, noun)


def read_zone(text: str) -> str:
    # The IANA names of fixed offsets have their sign reversed.
    name = f"Etc/GMT{-int(hours[1]):+}" if (hours := _WHOLE_HOURS.fullmatch(text)) else text
    try:
        return _ZONE.validate_python(name)
    except ValidationError:
        raise ValueError(f"{text[:40]!r} is not a time zone, such as Europe/Berlin or UTC+2.") from None


def read_currency(cell: str, unit: str, header_unit: str, chosen: str | None, reporting: str) -> str:
    """From what the row's column, its amount and the header say, which must agree.

    `chosen` is the user's word for the file. It, or else the reporting currency, settles a sign such as $.
    """
    marks = [mark.upper() for mark in (cell, unit) if mark] or list(filter(None, [header_unit]))
    # A column of converted costs may stand beside the account's own currency, so neither can be trusted.
    marks += [header_unit] if cell and header_unit else []
    if not marks:
        return chosen or reporting
    for mark in marks:
        if not (currencies_of(mark) and re.fullmatch(r"[A-Z]{3,5}", currencies_of(mark)[0])):
            raise ValueError(f"{mark[:40]!r} is not a known currency. Use a code such as EUR.")
    fitting = [code for code in currencies_of(marks[0]) if all(code in currencies_of(it) for it in marks)]
    if not fitting:
        raise ValueError(f"It names different currencies: {' and '.join(dict.fromkeys(marks))}.")
    if len(fitting) == 1:
        return fitting[0]
    if (chosen or reporting) in fitting:
        return chosen or reporting
    if "USD" in fitting and not chosen:
        return "USD"
    raise ValueError(f"{marks[0]} could be {' or '.join(fitting[:3])}. Choose that as the currency.")
