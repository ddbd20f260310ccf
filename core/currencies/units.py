"""Currency codes and signs, as files put them beside amounts and in headers."""

import re
from functools import cache

import pycountry

# Each sign's currencies, the likeliest first.
_SIGNS = {
    "$": "USD AUD CAD NZD SGD HKD MXN ARS CLP COP TWD USDT USDC",
    "US$": "USD",
    "A$": "AUD",
    "AU$": "AUD",
    "C$": "CAD",
    "CA$": "CAD",
    "NZ$": "NZD",
    "HK$": "HKD",
    "MX$": "MXN",
    "S$": "SGD",
    "R$": "BRL",
    "\u00a3": "GBP",
    "\u00a5": "JPY CNY",
    "\u20a6": "NGN",
    "\u20a9": "KRW",
    "\u20aa": "ILS",
    "\u20ab": "VND",
    "\u20ac": "EUR",
    "\u20b4": "UAH",
    "\u20b8": "KZT",
    "\u20b9": "INR",
    "\u20ba": "TRY",
    "\u20bd": "RUB",
}
_UNIT = r"USD[TC]|[A-Za-z]{3}|[A-Z]{0,2}\$|[\u20a0-\u20bf\u00a3\u00a5]"
_WITH_UNIT = re.compile(rf"({_UNIT})?\s*(.*?)\s*({_UNIT})?", re.DOTALL)
_HEADER_WITH_UNIT = re.compile(rf"(.+?)(?: in |[\s,_(\[]+)({_UNIT})[)\]]?", re.IGNORECASE)


def split_unit(cell: str) -> tuple[str, str]:
    """The number, and the code or sign beside it."""
    found = _WITH_UNIT.fullmatch(cell)
    if not (found and found[2]):
        return cell, ""
    return found[2], (found[1] or found[3] or "").upper()


def split_header_unit(header: str) -> tuple[str, str]:
    found = _HEADER_WITH_UNIT.fullmatch(header.strip())
    unit = found[2].upper() if found else ""
    return (found[1], unit) if found and (unit in _SIGNS or unit in _codes()) else (header, "")


def currencies_of(unit: str) -> list[str]:
    """All that a code or a sign may stand for."""
    return [unit] if unit.isalpha() else _SIGNS.get(unit, "").split()


def currency_of(unit: str) -> str:
    """Empty unless the unit stands for just one."""
    currencies = currencies_of(unit)
    return currencies[0] if len(currencies) == 1 else ""


@cache
def _codes() -> frozenset[str]:
    # These codes are words too, as in `Cost (all)`.
    return frozenset({it.alpha_3 for it in pycountry.currencies} - {"ALL", "TOP"} | {"USDT", "USDC"})
