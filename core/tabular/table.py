"""Finding the table in a sheet of cells: under titles, between empty rows, with headers in any spelling."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import NamedTuple

from core.currencies.units import split_header_unit
from core.errors import Invalid

HEAD_ROWS = 50
MAX_COLUMNS = 500

_MAX_NAME_LENGTH = 100
_NO_VALUE = frozenset(("NULL", "null", "\\N"))
# What exports put around a cell so that a spreadsheet leaves it alone.
_GUARDED = re.compile(r"""'([=+\-@\uff1d\uff0b\uff0d\uff20].*)|="(.*)\"""", re.DOTALL)


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Table:
    """Column names are distinct. A row may have fewer or more cells than there are columns."""

    columns: list[str]
    rows: Iterator[Row]
    separator: str = ""


@dataclass(frozen=True)
class Expectation:
    """`names` are the `name_key`s of likely headers. A cell that `is_data` shows its row to be no header."""

    names: Collection[str]
    is_data: Callable[[str], bool] = lambda _: False

    def fit(self, row: Row) -> tuple[int, int]:
        known = {name_key(cell) for cell in row.cells if name_key(cell) in self.names}
        known |= {bare_key(cell) for cell in row.cells if name_key(cell) not in known} & set(self.names)
        return len(known), _width(row)


def name_key(name: str) -> str:
    """The same for `Time Zone`, `time_zone` and `TIMEZONE`."""
    return re.sub(r"[\W_]+", "", name.casefold())


def bare_key(header: str) -> str:
    """Without a note or a unit: `Cost (USD)`, `Cost, $` and `cost_usd` are known as `Cost` too."""
    return name_key(split_header_unit(header[:_MAX_NAME_LENGTH])[0].partition("(")[0])


def cell_text(cell: str) -> str:
    text = cell.strip()
    if text.startswith(("'", "=")) and (guarded := _GUARDED.fullmatch(text)):
        return guarded[1] or guarded[2]
    return "" if text in _NO_VALUE else text


def find_table(sheet: Iterable[Row], expected: Expectation) -> Table:
    rows = (row for row in sheet if any(map(str.strip, row.cells)))
    head = list(islice(rows, HEAD_ROWS))
    if not head:
        raise Invalid("The file is empty.", code="empty_file", field="file")
    start = _first_row(head, expected)
    first = head[start].cells
    if len(first) > MAX_COLUMNS:
        raise Invalid(f"The file has more than {MAX_COLUMNS} columns.", code="too_wide", field="file")
    if any(map(expected.is_data, first)):
        return Table(_column_names([""] * len(first)), chain(head[start:], rows))
    # Files that were joined together repeat their header.
    return Table(_column_names(first), (row for row in chain(head[start + 1 :], rows) if row.cells != first))


def _first_row(head: Sequence[Row], expected: Expectation) -> int:
    data = next((at for at, row in enumerate(head) if any(map(expected.is_data, row.cells))), len(head))
    above = head[: data + 1]
    known = [expected.fit(row)[0] for row in head[:data]]
    if max(known, default=0) > 1:
        return known.index(max(known))
    # A title fills a cell or two, and a header about as many as the rows below it.
    widest = max(map(_width, above))
    return next(at for at, row in enumerate(above) if _width(row) * 3 > widest * 2)


def _width(row: Row) -> int:
    return sum(1 for cell in row.cells if cell.strip())


def _column_names(cells: Sequence[str]) -> list[str]:
    names: list[str] = []
    for number, cell in enumerate(cells, 1):
        printable = "".join(filter(str.isprintable, " ".join(cell.split())))
        name = printable[:_MAX_NAME_LENGTH] or f"Column {number}"
        while name in names:
            name = f"{name} ({number})"
        names.append(name)
    return names
