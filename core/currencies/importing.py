"""A file of rates: all of it is stored, or none."""

import asyncio
from datetime import UTC, date
from decimal import Decimal
from typing import BinaryIO
from uuid import uuid4

from pydantic import Field, TypeAdapter, ValidationError
from sqlalchemy.dialects.postgresql import insert
from sqlmodel import col, select

from core.audit.recording import record_audit
from core.currencies.amounts import Currency, DecimalMark, Money, read_number
from core.currencies.resource import convert_again, hold_rates
from core.errors import Invalid
from core.resources.context import Context
from core.resources.fields import Input, View
from core.stores import Stores
from core.tabular.delimited import Limits
from core.tabular.sheets import read_sheet, refuse_faults
from core.tabular.values import DateOrder, infer_date_order, read_day
from models.base import utc_now
from models.currencies import ExchangeRate

MAX_FILE_BYTES = 5 * 2**20

_LIMITS = Limits(unpacked_characters=MAX_FILE_BYTES, lines=100_000, row_characters=10_000)
_MAX_CURRENCIES = 200
_SHOWN = 10
_STEP = Decimal("1e-12")
_HEADERS = {
    "day": ("date", "day", "valid from", "effective date", "effective from"),
    "currency": ("currency", "currency code", "code", "ccy", "from"),
    "rate": ("rate", "exchange rate", "fx rate", "value"),
    "base": ("base", "base currency", "to"),
}
_CURRENCY = TypeAdapter(Currency)

Rates = dict[tuple[str, date], Decimal]


class RateImport(Input):
    preview: bool = Field(False, description="Read the file, and store nothing.")
    inverted: bool = Field(False, description="The file says what one unit of the reporting currency buys.")
    date_order: DateOrder | None = Field(None, description="For dates such as 03/04/2026.")
    decimal_mark: DecimalMark | None = Field(None, description="For numbers such as 1,085.")


class ImportedRate(View):
    currency: str
    day: date
    rate: Money
    previous: Money | None


class RateImportResult(View):
    base: str
    added: int
    changed: int
    unchanged: int
    sample: list[ImportedRate] = Field(description="The first few, changed ones first.")


async def import_rates(
    stores: Stores, context: Context, options: RateImport, name: str, file: BinaryIO
) -> RateImportResult:
    base = await hold_rates(context)
    rates = await asyncio.to_thread(read_rates, file, base, options)
    known = select(ExchangeRate.currency, col(ExchangeRate.day), col(ExchangeRate.rate)).filter_by(base=base)
    old = {(currency, day): rate for currency, day, rate in await context.session.exec(known)}
    news = {key: rate for key, rate in rates.items() if old.get(key) != rate}
    changed = sum(key in old for key in news)
    shown = sorted(rates, key=lambda key: (key not in news, key not in old))[:_SHOWN]
    result = RateImportResult(
        base=base,
        added=len(news) - changed,
        changed=changed,
        unchanged=len(rates) - len(news),
        sample=[
            ImportedRate(currency=key[0], day=key[1], rate=rates[key], previous=old.get(key)) for key in shown
        ],
    )
    if news and not options.preview:
        await _store(context, base, news)
        record_audit(context, "import", "exchange_rate", resource_name=name[:200], after=result)
        await convert_again(stores, context, {currency for currency, _ in news}, min(day for _, day in news))
    return result


def read_rates(file: BinaryIO, base: str, options: RateImport) -> Rates:
    sheet = read_sheet(file, _HEADERS, _LIMITS)
    for field in ("day", "currency", "rate"):
        if field not in sheet.chosen:
            raise sheet.missing(f"the header `{_HEADERS[field][0]}`")
    order = options.date_order or infer_date_order(sheet.columns["day"])
    mark = options.decimal_mark or sheet.decimal_mark(sheet.columns["rate"])
    rates: Rates = {}
    faults = []
    for line, day, code, text, own_base in zip(sheet.lines, *sheet.columns.values(), strict=True):
        try:
            if own_base.upper() not in ("", base):
                raise ValueError(f"The rate is to {own_base[:10]}, but reports are in {base}.")
            key = (_read_currency(code), read_day(day, UTC, order))
            rate = _read_rate(text, mark, options.inverted)
            if key[0] == base and rate != 1:
                raise ValueError(f"{base} is the reporting currency, so its rate can only be 1.")
            if key[0] != base and rates.setdefault(key, rate) != rate:
                raise ValueError(f"An earlier line gives {key[0]} another rate for {key[1]}.")
        except ValueError as error:
            faults.append(f"Line {line}: {error}")
    refuse_faults(faults)
    if not 0 < len({currency for currency, _ in rates}) <= _MAX_CURRENCIES:
        raise Invalid(f"The file must have rates for 1 to {_MAX_CURRENCIES} currencies.", field="file")
    return rates


def _read_currency(text: str) -> str:
    try:
        return _CURRENCY.validate_python(text)
    except ValidationError as error:
        raise ValueError(f"{text[:40]!r} is not a currency code, such as EUR.") from error


def _read_rate(text: str, mark: DecimalMark | None, inverted: bool) -> Decimal:
    rate = read_number(text, mark)
    if not Decimal("1e-9") < rate < Decimal("1e9"):
        raise ValueError(f"{text!r} cannot be a rate.")
    return (1 / rate if inverted else rate).quantize(_STEP)


async def _store(context: Context, base: str, rates: Rates) -> None:
    now = utc_now()
    common = {"base": base, "created_at": now, "updated_at": now}
    rows = [
        {"id": uuid4(), "currency": currency, "day": day, "rate": rate, **common}
        for (currency, day), rate in rates.items()
    ]
    statement = insert(ExchangeRate)
    upsert = statement.on_conflict_do_update(
        index_elements=["base", "currency", "day"], set_={"rate": statement.excluded.rate, "updated_at": now}
    )
    await (await context.session.connection()).execute(upsert, rows)
