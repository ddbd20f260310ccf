"""XLSX, as the texts that a CSV of it would hold. openpyxl parses with defusedxml, which refuses entities."""

import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from decimal import Decimal
from itertools import islice
from typing import Any, BinaryIO

import openpyxl

from core.errors import Invalid, ProductError, TooLarge
from core.tabular.delimited import Limits
from core.tabular.table import HEAD_ROWS, MAX_COLUMNS, Expectation, Row, Table, find_table

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# The XML around a cell is several times its text.
_MARKUP_FACTOR = 4
_MAX_SHEETS = 50

# They are about styles and extensions that it would drop on saving, which never happens here.
warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")


def is_workbook(file: BinaryIO) -> bool:
    start = file.read(4)
    file.seek(0)
    if start == _OLD_EXCEL:
        message = "This is an old or password-protected Excel file. Save it as XLSX without a password."
        raise Invalid(message, code="old_workbook", field="file")
    return start == _ZIP


def read_workbook(file: BinaryIO, expected: Expectation, limits: Limits, worksheet: str = "") -> Table:
    """Of the sheet named, or else of the one visible sheet that has the most known headers."""
    with _refusing_damage():
        most = limits.unpacked_characters * _MARKUP_FACTOR
        if sum(part.file_size for part in zipfile.ZipFile(file).infolist()) > most:
            raise TooLarge(f"The workbook unpacks to more than {most // 2**20} MB. Split it.", field="file")
        book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
    sheets = {sheet.title: sheet for sheet in book.worksheets if sheet.sheet_state == "visible"}
    if not 0 < len(sheets) <= _MAX_SHEETS:
        raise Invalid(f"The workbook must have 1 to {_MAX_SHEETS} visible sheets.", field="file")
    if worksheet and worksheet not in sheets:
        message = f"The workbook has no sheet {worksheet!r}. Its sheets are: {', '.join(sheets)}."
        raise Invalid(message, code="which_sheet", field="sheet")
    return find_table(_rows(sheets[worksheet or _best(sheets, expected, limits)], limits), expected)


def _best(sheets: dict[str, Any], expected: Expectation, limits: Limits) -> str:
    heads = {title: list(islice(_rows(sheet, limits), HEAD_ROWS)) for title, sheet in sheets.items()}
    fits = {title: max(expected.fit(row)[0] for row in head) for title, head in heads.items() if head}
    best = [title for title, fit in fits.items() if fit == max(fits.values())] or list(sheets)[:1]
    if len(best) > 1:
        message = f"Several sheets could hold the table: {', '.join(best)}. Name the one to read."
        raise Invalid(message, code="which_sheet", field="sheet")
    return best[0]


def _rows(sheet: Any, limits: Limits) -> Iterator[Row]:
    # Some programs state the sheet's size wrongly, and rows beyond it would be dropped.
    sheet.reset_dimensions()
    size = 0
    with _refusing_damage():
        for line, values in enumerate(sheet.iter_rows(values_only=True), 1):
            cells = [_text(value) for value in values[: MAX_COLUMNS + 1]]
            while cells and not cells[-1]:
                cells.pop()
            # A shared text is stored once, however many cells show it.
            size += len(values) + sum(map(len, cells))
            if line > limits.lines or size > limits.unpacked_characters:
                message = (
                    f"The sheet has more than {limits.lines:,} rows or {limits.unpacked_characters:,}"
                    " characters. Delete its unused rows and columns, or split it."
                )
                raise TooLarge(message, field="file")
            if cells:
                yield Row(line, cells)


def _text(value: Any) -> str:
    match value:
        case None:
            return ""
        case date():
            return value.isoformat()
        case float():
            # Excel keeps 15 digits. A fourth decimal keeps 1.085 from reading as a thousand.
            text = f"{Decimal(f'{value:.15g}'):f}"
            return f"{text}0" if len(text.partition(".")[2]) == 3 else text
    return str(value)


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except ProductError:
        raise
    # A broken file surfaces as whatever the ZIP, XML or cell parser happens to raise.
    except Exception as error:
        message = "The file is damaged, or is not an XLSX workbook. Save it as XLSX or CSV; do not zip it."
        raise Invalid(message, code="damaged_file", field="file") from error
