"""Numbers as networks and spreadsheets write them. What could mean two things is refused, not guessed."""

import re
from collections.abc import Iterable, Mapping
from decimal import ROUND_HALF_UP, Decimal
from typing import Annotated, Any, Literal

from pydantic import PlainSerializer, StringConstraints

DecimalMark = Literal[".", ","]

# ClickHouse's Decimal(18, 6) holds anything below this.
MONEY_LIMIT = Decimal(10) ** 12

_MILLIONTH = Decimal("0.000001")
_MAX_LENGTH = 40
_GAPS = "' \u00a0\u202f\u2019"
_NUMBERS = {
    mark: re.compile(
        rf"(?P<sign>[+-]?)(?P<whole>\d*|[1-9]\d{{0,2}}(?P<gap>[{other}{_GAPS}])\d{{3}}(?:(?P=gap)\d{{3}})*)"
        rf"(?:[{mark}](?P<fraction>\d+))?(?P<exponent>(?<=\d)[eE][+-]\d\d?)?",
        re.ASCII,
    )
    for mark, other in (".,", ",.")
}


class AmbiguousNumber(ValueError):
    pass


def plain(amount: Decimal) -> str:
    """At least two decimals, and no other trailing zeros: 12.50, 0.0035."""
    whole, _, fraction = f"{amount:f}".partition(".")
    return f"{whole}.{fraction.rstrip('0').ljust(2, '0')}"


def with_plain_amounts(row: Mapping[str, Any]) -> dict[str, Any]:
    """For a row of a file. The amounts stay numbers, or a negative one would be taken for a formula."""
    return {name: Decimal(plain(it)) if isinstance(it, Decimal) else it for name, it in row.items()}


Money = Annotated[Decimal, PlainSerializer(plain, return_type=str, when_used="json")]
Currency = Annotated[str, StringConstraints(strip_whitespace=True, to_upper=True, pattern=r"^[A-Za-z]{3,5}$")]


def to_money(amount: Decimal) -> Decimal:
    """Raises ValueError for more than a column holds."""
    if abs(amount) >= MONEY_LIMIT - 1:
        raise ValueError(f"{amount:,f} is too large to be an amount.")
    return amount.quantize(_MILLIONTH, ROUND_HALF_UP)


def read_number(text: str, mark: DecimalMark | None = None) -> Decimal:
    """`mark` settles a text such as 1,250. Raises ValueError with the cause."""
    readings = _readings(text)
    if mark and mark in readings:
        return readings[mark]
    if len(set(readings.values())) > 1:
        one, other = (f"{number:f}" for number in readings.values())
        raise AmbiguousNumber(f"{text!r} could mean {one} or {other}.")
    if not readings:
        raise ValueError(f"{text[:_MAX_LENGTH]!r} is not a number.")
    return next(iter(readings.values()))


def infer_decimal_mark(texts: Iterable[str]) -> DecimalMark | None:
    """The mark that some of a column's numbers prove, if none proves the other."""
    proven = {mark for text in set(texts) if len(found := _readings(text)) == 1 for mark in found}
    return None if len(proven) != 1 else "." if "." in proven else ","


def _readings(text: str) -> dict[str, Decimal]:
    readings = {}
    for mark, pattern in _NUMBERS.items():
        found = pattern.fullmatch(text) if len(text) <= _MAX_LENGTH else None
        if found and (found["whole"] or found["fraction"]):
            digits = re.sub(r"\D", "", found["whole"]) + (
                f".{found['fraction']}" if found["fraction"] else ""
            )
            readings[mark] = Decimal(found["sign"] + digits + (found["exponent"] or ""))
    return readings
