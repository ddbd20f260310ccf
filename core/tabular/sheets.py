"""A small file, read whole, whose columns are known by their headers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import BinaryIO

from core.currencies.amounts import DecimalMark, infer_decimal_mark
from core.errors import Invalid
from core.tabular.delimited import Limits, read_csv
from core.tabular.table import Expectation, Row, cell_text, name_key


@dataclass(frozen=True)
class Sheet:
    headers: list[str]
    # The header that each field is read from.
    chosen: dict[str, str]
    rows: list[Row]
    separator: str

    def column(self, field: str) -> list[str]:
        if field not in self.chosen:
            return [""] * len(self.rows)
        at = self.headers.index(self.chosen[field])
        return [cell_text(row.cells[at]) if at < len(row.cells) else "" for row in self.rows]

    def decimal_mark(self, numbers: Sequence[str]) -> DecimalMark | None:
        """Where commas part the cells, 1.085 is no thousand."""
        with_points = self.separator == "," and not any("," in number for number in numbers)
        return infer_decimal_mark(numbers) or ("." if with_points else None)

    def missing(self, what: str) -> Invalid:
        message = f"No column has {what}. The file's columns are: {', '.join(self.headers[:30])}."
        return Invalid(message, code="missing_column", field="file")


def read_sheet(
    file: BinaryIO, names: Mapping[str, Sequence[str]], limits: Limits, given: Mapping[str, str] | None = None
) -> Sheet:
    """`names` has each field's likely headers, best first. `given` has those that the user chose."""
    wanted = {**names, **{field: [header] for field, header in (given or {}).items()}}
    keys = {field: [name_key(name) for name in headers] for field, headers in wanted.items()}
    table = read_csv(file, Expectation({key for listed in keys.values() for key in listed}), limits)
    # `Payout (USD)` is known as `Payout` too.
    found = {name_key(header.partition("(")[0]): header for header in reversed(table.columns)}
    found |= {name_key(header): header for header in reversed(table.columns)}
    chosen = {field: found[key] for field, listed in keys.items() for key in reversed(listed) if key in found}
    sheet = Sheet(table.columns, chosen, list(table.rows), table.separator)
    for field, header in (given or {}).items():
        if field not in chosen:
            raise sheet.missing(f"the header {header!r}")
    for row in sheet.rows:
        if any(map(str.strip, row.cells[len(sheet.headers) :])):
            message = f"Line {row.line} has more cells than the header. Put quotes around a decimal comma."
            raise Invalid(message, code="bad_row", field="file")
    return sheet
