"""Reading an ad network's report into costs."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from functools import cache
from typing import BinaryIO
from uuid import UUID
from zoneinfo import ZoneInfo

from core.costs.cells import read_currency, read_label, read_zone
from core.costs.options import NO_COLUMN, CostField, CostImportOptions
from core.costs.rows import CostRow, Draft, Known, Statement, folded
from core.currencies.amounts import AmbiguousNumber, read_number, to_money
from core.currencies.units import split_header_unit, split_unit
from core.tabular.countries import read_country
from core.tabular.delimited import Limits
from core.tabular.sheets import Sheet, read_sheet
from core.tabular.table import name_key
from core.tabular.values import AmbiguousDate, infer_date_order, read_day

MAX_FILE_BYTES = 25 * 2**20

_LIMITS = Limits(unpacked_characters=MAX_FILE_BYTES, lines=250_000, row_characters=20_000)
_HEADERS: dict[CostField, str] = {
    "date": "date, day, report date, stat date, date time, period",
    "source": "source, source id, source name, source slug, subscription source",
    "cost": "cost, costs, spend, spent, amount spent, total cost, total spend, total spent, expenses, amount",
    "subid": "subid, sub1, zone id, zone, placement id, placement, site id, spot id, widget id",
    "country": "country, country code, geo, country name",
    "campaign": "campaign, campaign id, campaign name",
    "currency": "currency, currency code",
    "timezone": "time zone, tz",
    "account": "account, traffic account",
}
_BREAKDOWNS = ("subid", "country", "campaign")
_TOTAL_WORDS = r"(grand |sub-?)?totals?|sum|summary|gesamt|summe|итого|всего"
_ONLY_TOTAL = re.compile(rf"({_TOTAL_WORDS}):?", re.IGNORECASE)
_SAYS_TOTAL = re.compile(rf"\b({_TOTAL_WORDS})\b", re.IGNORECASE)
_MIDNIGHT = re.compile(r"[T ]00:00(:00(\.0+)?)? ?(Z|UTC|[+-]\d\d:?\d\d)$")
_DASHES = ("-", "--", "\u2013", "\u2014")
_MAX_CELL = 201


@dataclass
class FileDraft(Draft):
    headers: list[str] = field(default_factory=list)
    columns: dict[str, str] = field(default_factory=dict)
    # Rows of totals, and notes.
    skipped: list[int] = field(default_factory=list)
    # The options that would settle a problem.
    questions: set[str] = field(default_factory=set)
    unknown_sources: set[str] = field(default_factory=set)


def read_costs(file: BinaryIO, options: CostImportOptions, known: Known) -> FileDraft:
    chosen = {name: getattr(options, f"{name}_column") for name in _HEADERS}
    given = {str(name): header for name, header in chosen.items() if header not in ("", NO_COLUMN)}
    # A column that the user gives to one field is not also recognised as another.
    taken = set(map(name_key, given.values()))
    names = {
        str(name): [it for it in usual.split(", ") if name_key(it) not in taken and not chosen[name]]
        for name, usual in _HEADERS.items()
    }
    sheet = read_sheet(file, names, _LIMITS, given, options.sheet)
    draft = FileDraft(headers=sheet.headers, columns=sheet.chosen)
    needed = {"date": options.day, "source": options.source_id, "cost": None}
    if missing := [name for name, default in needed.items() if not (default or name in sheet.chosen)]:
        draft.questions |= {f"{name}_column" for name in missing}
        draft.problems[0] = sheet.missing(f"a known header for the {' or the '.join(missing)}").message
    else:
        _Reader(sheet, options, known, draft).read()
    return draft


class _Reader:
    def __init__(self, sheet: Sheet, options: CostImportOptions, known: Known, draft: FileDraft) -> None:
        self._sheet, self._options, self._known, self._draft = sheet, options, known, draft
        dates = set(sheet.columns["date"])
        self._order = options.date_order or infer_date_order(dates)
        self._by_day = all(_MIDNIGHT.search(text) for text in dates if re.search(r"\d:\d\d", text))
        numbers = [split_unit(cell[:_MAX_CELL])[0] for cell in set(sheet.columns["cost"])]
        self._mark = options.decimal_mark or sheet.decimal_mark(numbers)
        self._header_unit = split_header_unit(sheet.chosen["cost"])[1]
        self._aliases = {folded(name): id for name, id in options.source_names.items()}
        # A file has few distinct ones of these, and reading a date is slow.
        self._day, self._source = cache(self._read_day), cache(self._read_source)
        self._zone, self._currency, self._country = (
            cache(read_zone),
            cache(read_currency),
            cache(read_country),
        )

    def read(self) -> None:
        sheet, draft = self._sheet, self._draft
        subtotals = set()
        for line, label, *texts in zip(sheet.lines, sheet.labels, *sheet.columns.values(), strict=True):
            cells = {name: text[:_MAX_CELL] for name, text in zip(sheet.columns, texts, strict=True)}
            if self._is_no_cost(label[:_MAX_CELL], cells, line):
                draft.skipped.append(line)
                continue
            if totalled := [name for name in _BREAKDOWNS if _ONLY_TOTAL.fullmatch(cells[name])]:
                subtotals.add(line)
                cells |= dict.fromkeys(totalled, "")
            try:
                draft.rows[line] = self._row(cells)
            except ValueError as error:
                draft.problems[line] = str(error)
                if isinstance(error, AmbiguousDate | AmbiguousNumber):
                    draft.questions.add("date_order" if isinstance(error, AmbiguousDate) else "decimal_mark")
        _drop_subtotals(draft, subtotals)
        if not (draft.rows or draft.problems):
            draft.problems[0] = "The file has no costs."

    def _is_no_cost(self, label: str, cells: dict[str, str], line: int) -> bool:
        """True of a row of totals, and of a note under the table."""
        if _ONLY_TOTAL.fullmatch(cells["source"]) and not self._knows_source(cells["source"]):
            return True
        if self._is_dated(cells["date"]):
            return False
        names_source = self._knows_source(cells["source"])
        if _SAYS_TOTAL.search(label) and not (names_source and label == cells["source"]):
            # In a file without dates, `total-tv` is a subid like any other.
            return "date" in self._sheet.chosen or bool(_ONLY_TOTAL.fullmatch(label))
        if not cells["cost"]:
            return not names_source
        is_bare = not any(cells[name].strip("-") for name in ("date", "source", *_BREAKDOWNS))
        return is_bare and line == self._sheet.lines[-1] and self._is_sum_of_all(cells["cost"])

    def _is_sum_of_all(self, text: str) -> bool:
        try:
            return _adds_up(self._amount(text)[0], [row.amount for row in self._draft.rows.values()])
        except ValueError:
            return False

    def _is_dated(self, text: str) -> bool:
        try:
            return bool(text and self._day(text, "UTC"))
        except ValueError as error:
            return isinstance(error, AmbiguousDate)

    def _knows_source(self, text: str) -> bool:
        return folded(text) in self._aliases or self._known.sources.knows(text)

    def _row(self, cells: dict[str, str]) -> CostRow:
        options, known = self._options, self._known
        zone = self._zone(cells["timezone"] or options.timezone or known.timezone)
        day = self._day(cells["date"], zone)
        amount, unit = self._amount(cells["cost"])
        return CostRow(
            account=read_label(cells["account"], "account") or options.account,
            source_id=self._source(cells["source"]),
            day=day,
            timezone=zone,
            subid="" if cells["subid"] in _DASHES else read_label(cells["subid"], "subid"),
            country=self._country(cells["country"]),
            campaign_id=self._campaign(cells["campaign"]),
            currency=self._currency(
                cells["currency"], unit, self._header_unit, options.currency, known.currency
            ),
            amount=amount,
        )

    def _amount(self, text: str) -> tuple[Decimal, str]:
        if not text:
            raise ValueError("It has no cost. Write 0 if nothing was spent.")
        number, unit = split_unit(text)
        # Accounting formats show a zero as a dash.
        return (Decimal(0) if number in _DASHES else to_money(read_number(number, self._mark))), unit

    def _read_day(self, text: str, zone: str) -> date:
        if "date" not in self._sheet.chosen and self._options.day:
            return self._options.day
        if not text:
            raise ValueError("It has no date.")
        # A midnight names its own day. Moving it to another zone could make it the day before.
        return read_day(_MIDNIGHT.sub("", text) if self._by_day else text, ZoneInfo(zone), self._order)

    def _read_source(self, text: str) -> UUID:
        sources = self._known.sources
        if not text and self._options.source_id:
            return sources.find(str(self._options.source_id))
        if not text:
            raise ValueError("It names no source.")
        try:
            return sources.find(str(self._aliases.get(folded(text), text)))
        except ValueError:
            self._draft.unknown_sources.add(text)
            raise

    def _campaign(self, text: str) -> UUID | None:
        try:
            return self._known.campaigns.find(text) if text and text not in _DASHES else None
        except ValueError as error:
            self._draft.questions.add("campaign_column")
            raise ValueError(f"{error} If it is the ad network's own, leave this column unread.") from None


def _drop_subtotals(draft: FileDraft, marked: set[int]) -> None:
    """A subtotal beside its parts would double the day. One that stands alone is the day's cost."""
    days: defaultdict[Statement, list[int]] = defaultdict(list)
    for line, row in draft.rows.items():
        days[row.statement].append(line)
    for lines in days.values():
        parts = [line for line in lines if line not in marked]
        for line in marked.intersection(lines) if parts or len(lines) > 1 else ():
            del draft.rows[line]
            if parts:
                draft.skipped.append(line)
            else:
                draft.problems[line] = "The source's day has several totals, and no rows that they sum."
        plain = [line for line in parts if not draft.rows[line].is_broken_down]
        if len(plain) == 1 and (whole := draft.rows[plain[0]].amount):
            amounts = [draft.rows[line].amount for line in parts if line != plain[0]]
            if _adds_up(whole, amounts, exactly=whole < 1):
                draft.problems[plain[0]] = (
                    "It equals the sum of the source's other rows for the day. If it is their subtotal,"
                    " delete it or write Total in it; if not, give it a subid, country or campaign."
                )
    draft.skipped.sort()


def _adds_up(whole: Decimal, parts: list[Decimal], exactly: bool = False) -> bool:
    """Each part may have been rounded to a cent."""
    slack = 0 if exactly else min(Decimal("0.005") * len(parts), whole / 200)
    return len(parts) > 1 and abs(whole - sum(parts)) <= slack
