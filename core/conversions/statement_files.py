"""Reading a network's statement: the transactions that it says it will pay for."""

import re
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import BinaryIO
from zoneinfo import ZoneInfo

from pydantic import Field

from core.currencies.amounts import DecimalMark, read_number, to_money
from core.currencies.units import currency_of, split_unit
from core.errors import Invalid
from core.postbacks.mapping import Mapping
from core.reports.query import Day
from core.resources.fields import Input, Line, TimeZone, omittable
from core.tabular.delimited import Limits
from core.tabular.sheets import Sheet, read_sheet
from core.tabular.values import DateOrder, infer_date_order, read_day, read_id
from models.conversions import Status

MAX_FILE_BYTES = 50 * 2**20

_LIMITS = Limits(unpacked_characters=MAX_FILE_BYTES, lines=250_000, row_characters=20_000)
_HEADERS = {
    "external_id": (
        "transaction id",
        "transaction",
        "external id",
        "txid",
        "tid",
        "order id",
        "conversion id",
    ),
    "click_id": ("click id", "subid", "sub1", "cid"),
    "event_type": ("event type", "event", "goal"),
    "payout": ("payout", "commission", "revenue", "amount", "sum", "price", "earnings"),
    "currency": ("currency", "currency code"),
    "status": ("status", "state"),
    "date": (
        "date",
        "conversion date",
        "conversion time",
        "created at",
        "created",
        "datetime",
        "time",
        "day",
    ),
}
_TOTAL = re.compile(r"(grand |sub)?totals?\b|sum\b", re.IGNORECASE)
_MAX_CELL = 200


class StatementOptions(Input):
    first_day: Day | None = Field(None, description="Of the period. Default: the statement's first date.")
    last_day: Day | None = Field(None, description="Default: the statement's last date.")
    timezone: TimeZone = omittable("Of the network's dates. Default: the system setting.")
    date_order: DateOrder | None = Field(None, description="For dates such as 03/04/2026.")
    decimal_mark: DecimalMark | None = Field(None, description="For amounts such as 1,250.")
    external_id_column: Line = Field("", description="A header, where the usual ones do not fit.")
    click_id_column: Line = ""
    payout_column: Line = ""
    status_column: Line = ""


@dataclass(frozen=True, slots=True)
class Entry:
    line: int
    external_id: str
    click_id: str
    event_type: str
    amount: Decimal | None
    currency: str
    status: Status
    day: date | None


def read_statement(
    file: BinaryIO, mapping: Mapping, options: StatementOptions, zone: ZoneInfo
) -> tuple[dict[str, str], list[Entry]]:
    """The headers that were read, and the entries. One that states no status counts as approved."""
    sheet = _read_sheet(file, mapping, options)
    columns = {field: [cell[:_MAX_CELL] for cell in sheet.columns[field]] for field in _HEADERS}
    money = [split_unit(cell) for cell in columns["payout"]]
    mark = options.decimal_mark or sheet.decimal_mark([number for number, _ in money])
    order = options.date_order or infer_date_order(columns["date"])
    in_header = re.search(r"\(([A-Za-z]{3})\)", sheet.chosen["payout"])
    default_currency = in_header[1] if in_header else mapping.currency
    entries = []
    for line, label, (number, unit), *cells in zip(
        sheet.lines, sheet.labels, money, *columns.values(), strict=True
    ):
        external_id, click_id, event, _, currency, word, day = cells
        if _TOTAL.match(label) and {external_id, click_id} <= {"", label} and not word:
            continue
        try:
            if not (external_id or click_id):
                raise ValueError("It has neither a transaction id nor a click id.")
            if word and word.lower() not in mapping.statuses:
                raise ValueError(f"The status {word!r} is not in the config's status mapping.")
            entry = Entry(
                line,
                read_id(external_id, "id"),
                click_id,
                event.lower(),
                to_money(read_number(number, mark)) if number else None,
                (currency or currency_of(unit) or default_currency).upper(),
                mapping.statuses[word.lower()] if word else "approved",
                read_day(day, zone, order) if day else None,
            )
        except ValueError as error:
            raise Invalid(f"Line {line}: {error}", code="bad_row", field="file") from error
        entries.append(entry)
    if not entries:
        raise Invalid("The statement has no transactions.", code="empty_file", field="file")
    return sheet.chosen, entries


def _read_sheet(file: BinaryIO, mapping: Mapping, options: StatementOptions) -> Sheet:
    """A network's files tend to name things as its postbacks do."""
    own: dict[str, list[str]] = {str(field): names for field, names in mapping.parameters.items()}
    names = {field: [*own.get(field, ()), *usual] for field, usual in _HEADERS.items()}
    given = {field: header for field in _HEADERS if (header := getattr(options, f"{field}_column", ""))}
    sheet = read_sheet(file, names, _LIMITS, given)
    if not sheet.chosen.keys() & {"external_id", "click_id"}:
        raise sheet.missing("a known header for the transaction id or the click id")
    if "payout" not in sheet.chosen:
        raise sheet.missing("a known header for the payout")
    return sheet
