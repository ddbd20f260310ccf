"""CSV with any usual separator, gzipped or not, read as a stream."""

import csv
import gzip
import io
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import BinaryIO

from core.errors import Invalid, TooLarge
from core.tabular.table import HEAD_ROWS, Expectation, Row, Table, find_table

_SEPARATORS = ",;\t|"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
_NOT_TEXT = "The file is not UTF-8 text. Save it as CSV UTF-8; it may be gzipped, but not zipped."


@dataclass(frozen=True)
class Limits:
    unpacked_characters: int
    lines: int
    row_characters: int


def read_csv(file: BinaryIO, expected: Expectation, limits: Limits) -> Table:
    """A fault further down the file is raised when the rows reach it."""
    lines = _lines(file, limits)
    head = list(islice(lines, HEAD_ROWS))
    if head and (hint := _EXCEL_HINT.fullmatch(head[0])):
        separator, head[0] = hint[1], "\n"
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _fit(head, candidate, expected))
    return replace(find_table(_rows(chain(head, lines), separator, limits), expected), separator=separator)


def _fit(head: list[str], separator: str, expected: Expectation) -> tuple[int, int]:
    """The most known names on one line, then the number of cells that a typical line has."""
    fits = [(0, 0)]
    with suppress(csv.Error):
        rows = csv.reader(head, delimiter=separator, skipinitialspace=True)
        fits = [expected.fit(Row(0, cells)) for cells in rows if any(cells)] or fits
    return max(known for known, _ in fits), sorted(width for _, width in fits)[len(fits) // 2]


def _lines(file: BinaryIO, limits: Limits) -> Iterator[str]:
    is_packed = file.read(2) == b"\x1f\x8b"
    file.seek(0)
    text = io.TextIOWrapper(
        gzip.GzipFile(mode="rb", fileobj=file) if is_packed else file, "utf-8-sig", newline=""
    )
    size = 0
    try:
        for number, line in enumerate(iter(lambda: text.readline(limits.row_characters + 1), ""), 1):
            size += len(line)
            if size > limits.unpacked_characters:
                raise _too_large(f"The file unpacks to more than {limits.unpacked_characters:,} characters.")
            if number > limits.lines:
                raise _too_large(f"The file has more than {limits.lines:,} lines.")
            if number == 1 and "\x00" in line:
                raise Invalid(_NOT_TEXT, code="not_text", field="file")
            yield line
    except UnicodeDecodeError as error:
        raise Invalid(_NOT_TEXT, code="not_text", field="file") from error
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        message = "The gzip file is damaged or cut short. Download it again."
        raise Invalid(message, code="damaged_file", field="file") from error


def _rows(lines: Iterable[str], separator: str, limits: Limits) -> Iterator[Row]:
    start, length = 1, 0

    def measured() -> Iterator[str]:
        nonlocal length
        for line in lines:
            length += len(line)
            if length > limits.row_characters:
                message = (
                    f"The row at line {start} is longer than {limits.row_characters:,} characters."
                    " Look for a quote that is never closed."
                )
                raise Invalid(message, code="row_too_long", field="file")
            yield line

    # Without `strict`, a stray quote would silently swallow the rows after it.
    reader = csv.reader(measured(), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            yield Row(start, cells)
            start, length = reader.line_num + 1, 0
    except csv.Error as error:
        message = f"The row at line {start} has a quote that is misplaced or never closed."
        raise Invalid(message, code="bad_quoting", field="file") from error


def _too_large(cause: str) -> TooLarge:
    return TooLarge(f"{cause} Split it into several files.", field="file")
