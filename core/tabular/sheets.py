"""The known columns of a file, read whole."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import BinaryIO

from core.currencies.amounts import DecimalMark, infer_decimal_mark
from core.errors import Invalid
from core.tabular.delimited import Limits, read_csv
from core.tabular.table import Expectation, bare_key, cell_text, name_key
from core.tabular.workbooks import is_workbook, read_workbook


@dataclass(frozen=True)
class Sheet:
    headers: list[str]
    separator: str
    # The header that each field is read from.
    chosen: dict[str, str]
    # A text for each row. A field that the file lacks has empty ones.
    columns: dict[str, list[str]]
    lines: list[int] = field(default_factory=list)
    # Each row's first text, which tells a row of totals.
    labels: list[str] = field(default_factory=list)

    def decimal_mark(self, numbers: Sequence[str]) -> DecimalMark | None:
        """Where commas part the cells, 1.085 is no thousand."""
        with_points = self.separator == "," and not any("," in number for number in numbers)
        return infer_decimal_mark(numbers) or ("." if with_points else None)

    def missing(self, what: str) -> Invalid:
        message = f"No column has {what}. The file's columns are: {', '.join(self.headers[:30])}."
        return Invalid(message, code="missing_column", field="file")


def read_sheet(
    file: BinaryIO,
    names: Mapping[str, Sequence[str]],
    limits: Limits,
    given: Mapping[str, str] | None = None,
    worksheet: str = "",
) -> Sheet:
    """CSV or XLSX. `names` has each field's likely headers, best first, and `given` the user's choices."""
    wanted = {**names, **{name: [header] for name, header in (given or {}).items()}}
    keys = {name: [name_key(header) for header in headers] for name, headers in wanted.items()}
    expected = Expectation({key for listed in keys.values() for key in listed})
    if is_workbook(file):
        table = read_workbook(file, expected, limits, worksheet)
    else:
        table = read_csv(file, expected, limits)
    found = {bare_key(header): header for header in reversed(table.columns)}
    found |= {name_key(header): header for header in reversed(table.columns)}
    chosen = {name: found[key] for name, listed in keys.items() for key in reversed(listed) if key in found}
    sheet = Sheet(table.columns, table.separator, chosen, {name: [] for name in names})
    for name, header in (given or {}).items():
        if name not in chosen:
            raise sheet.missing(f"the header {header!r}")
    places = {name: table.columns.index(header) for name, header in chosen.items()}
    for line, cells in table.rows:
        if any(map(str.strip, cells[len(table.columns) :])):
            message = f"Line {line} has more cells than the header. Put quotes around a decimal comma."
            raise Invalid(message, code="bad_row", field="file")
        sheet.lines.append(line)
        sheet.labels.append(next(filter(None, map(str.strip, cells))))
        for name, column in sheet.columns.items():
            at = places.get(name, len(cells))
            column.append(cell_text(cells[at]) if at < len(cells) else "")
    return sheet


def refuse_faults(faults: Sequence[str]) -> None:
    """For a file that is imported whole or not at all. Each fault names its line."""
    if faults:
        more = f" {len(faults) - 3} more lines are faulty." if len(faults) > 3 else ""
        raise Invalid(f"Nothing was imported. {' '.join(faults[:3])}{more}", code="bad_row", field="file")
