"""Checking a network's statement against the conversions that its postbacks made. Nothing is changed."""

import asyncio
import zlib
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import BinaryIO, Literal
from uuid import UUID
from zoneinfo import ZoneInfo

from msgspec import Struct
from pydantic import Field
from sqlmodel.ext.asyncio.session import AsyncSession

from core.conversions.statement_files import Entry, StatementOptions, read_statement
from core.currencies.amounts import Money
from core.errors import TooLarge
from core.postbacks.configs import POSTBACK_CONFIGS
from core.postbacks.mapping import Mapping
from core.resources.csv_export import Batch
from core.resources.fields import View
from core.stores import Stores
from core.stores.clickhouse import columns_of, select
from core.system.settings import read_settings
from models.conversions import Status

Kind = Literal["missing", "amount_differs", "status_differs", "repeated", "not_in_statement"]

MAX_FINDINGS_SHOWN = 1000
_MAX_CONVERSIONS = 500_000
# Checksums are short, so that many fit one parameter.
_CHECKSUMS_PER_QUERY = 10_000


class Booked(Struct, array_like=True, gc=False):
    conversion_id: str
    at: datetime
    external_id: str
    click_id: str
    event_type: str
    status: Status
    amount: Decimal | None
    currency: str


class Finding(View):
    kind: Kind
    line: int | None = None
    external_id: str
    click_id: str
    statement_status: Status | None = None
    statement_amount: Money | None = None
    statement_currency: str = ""
    our_status: Status | None = None
    our_amount: Money | None = None
    our_currency: str = ""
    conversion_id: UUID | None = None


class ApprovedTotal(View):
    currency: str
    statement: Money
    ours: Money


class StatementCheck(View):
    columns: dict[str, str] = Field(description="The header that each field was read from.")
    first_day: date | None
    last_day: date | None
    transactions: int
    matching: int
    counts: dict[Kind, int]
    totals: list[ApprovedTotal]
    findings: list[Finding]


async def check_statement(
    stores: Stores, session: AsyncSession, config_id: UUID, options: StatementOptions, file: BinaryIO
) -> StatementCheck:
    mapping = Mapping.of(await POSTBACK_CONFIGS.get(session, config_id))
    zone = ZoneInfo(options.timezone or (await read_settings(session)).default_timezone)
    columns, entries = await asyncio.to_thread(read_statement, file, mapping, options, zone)
    pairs = await asyncio.to_thread(_pair, entries, await _named(stores, config_id, entries))
    matched = {ours.conversion_id: ours for _, ours in pairs if ours}
    days = [it.day for it in entries if it.day] or [it.at.astimezone(zone).date() for it in matched.values()]
    first, last = options.first_day or min(days, default=None), options.last_day or max(days, default=None)
    approved = await _approved(stores, config_id, first, last, zone) if first and last else []
    unlisted = [ours for ours in approved if ours.conversion_id not in matched]
    findings = await asyncio.to_thread(lambda: list(_differences(pairs)))
    theirs, ours = _sums(entries), _sums([*matched.values(), *unlisted])
    return StatementCheck(
        columns=columns,
        first_day=first,
        last_day=last,
        transactions=len(entries),
        matching=len(entries) - len(findings),
        counts=Counter(it.kind for it in findings) + Counter[Kind]({"not_in_statement": len(unlisted)}),
        totals=[
            ApprovedTotal(currency=it, statement=theirs[it], ours=ours[it]) for it in sorted({*theirs, *ours})
        ],
        findings=findings + [_finding("not_in_statement", None, ours) for ours in unlisted],
    )


async def finding_batches(check: StatementCheck) -> AsyncIterator[Batch]:
    for start in range(0, len(check.findings), MAX_FINDINGS_SHOWN):
        yield [finding.model_dump() for finding in check.findings[start : start + MAX_FINDINGS_SHOWN]]


def _pair(entries: Sequence[Entry], booked: Iterable[Booked]) -> list[tuple[Entry, Booked | None]]:
    """By transaction id, or by click where either side has none. Of several, the likeliest unused one."""
    by_transaction, by_click = defaultdict(list), defaultdict(list)
    for ours in booked:
        by_transaction[ours.external_id.lower()].append(ours)
        by_click[ours.click_id.lower()].append(ours)
    used: set[str] = set()
    pairs = []
    for entry in entries:
        transaction, click = entry.external_id.lower(), entry.click_id.lower()
        # Transaction ids may be unique only within a click.
        same_click = by_click.get(click, []) if click else []
        candidates = (
            [it for it in same_click if not transaction or it.external_id.lower() in (transaction, "")]
            if same_click or not transaction
            else [it for it in by_transaction.get(transaction, []) if not (click and it.click_id)]
        )
        best = min(candidates, key=lambda it: _unlikeliness(entry, it, used), default=None)
        used.update([best.conversion_id] if best else [])
        pairs.append((entry, best))
    return pairs


def _unlikeliness(entry: Entry, ours: Booked, used: set[str]) -> tuple[bool, ...]:
    return (
        ours.conversion_id in used,
        ours.event_type != entry.event_type,
        ours.amount != entry.amount,
        ours.status != entry.status,
    )


def _differences(pairs: Iterable[tuple[Entry, Booked | None]]) -> Iterator[Finding]:
    seen = set()
    for entry, ours in pairs:
        if ours is None:
            yield _finding("missing", entry, None)
            continue
        if ours.conversion_id in seen:
            yield _finding("repeated", entry, ours)
        elif ours.status != entry.status:
            yield _finding("status_differs", entry, ours)
        elif entry.status != "rejected" and _money(entry) != _money(ours):
            yield _finding("amount_differs", entry, ours)
        seen.add(ours.conversion_id)


def _money(side: Entry | Booked) -> tuple[Decimal, str] | None:
    return (side.amount, side.currency) if side.amount else None


def _finding(kind: Kind, entry: Entry | None, ours: Booked | None) -> Finding:
    named = entry or ours
    assert named
    sides = {
        f"{prefix}_{name}": getattr(side, name)
        for prefix, side in (("statement", entry), ("our", ours))
        for name in ("status", "amount", "currency")
        if side
    }
    ids = {"line": entry and entry.line, "conversion_id": ours and ours.conversion_id}
    return Finding.model_validate(
        {"kind": kind, "external_id": named.external_id, "click_id": named.click_id, **ids, **sides}
    )


def _sums(rows: Iterable[Entry | Booked]) -> defaultdict[str, Decimal]:
    sums: defaultdict[str, Decimal] = defaultdict(Decimal)
    for row in rows:
        if row.status == "approved" and row.amount:
            sums[row.currency] += row.amount
    return sums


async def _named(stores: Stores, config_id: UUID, entries: Sequence[Entry]) -> list[Booked]:
    """Of any date, since a network may list a conversion under the day of its approval."""
    ids = {id for entry in entries for id in (entry.click_id or entry.external_id, entry.external_id) if id}
    # On bytes, `lower` changes only ASCII letters, as ClickHouse's does.
    checksums = sorted({zlib.crc32(id.encode().lower()) for id in ids})
    condition = """(
        CRC32(lower(external_id)) IN {sums:Array(UInt32)} OR CRC32(lower(click_id)) IN {sums:Array(UInt32)}
    )"""
    found: dict[str, Booked] = {}
    for start in range(0, len(checksums), _CHECKSUMS_PER_QUERY):
        rows = await _booked(
            stores, config_id, condition, sums=checksums[start : start + _CHECKSUMS_PER_QUERY]
        )
        found |= {row.conversion_id: row for row in rows}
    return sorted(found.values(), key=lambda row: row.at)


async def _approved(stores: Stores, config_id: UUID, first: date, last: date, zone: ZoneInfo) -> list[Booked]:
    start, end = (
        int(datetime.combine(day, time(), zone).timestamp()) for day in (first, last + timedelta(days=1))
    )
    condition = "status = 'approved' AND at >= toDateTime({start:UInt32}) AND at < toDateTime({end:UInt32})"
    return await _booked(stores, config_id, condition, start=start, end=end)


async def _booked(stores: Stores, config_id: UUID, condition: str, **parameters: object) -> list[Booked]:
    sql = f"""
        SELECT {columns_of(Booked)} FROM conversions FINAL
        WHERE config_id = {{config:UUID}} AND status != 'void' AND {condition}
        ORDER BY at LIMIT {_MAX_CONVERSIONS + 1}
    """
    rows = await select(stores, Booked, sql, {"config": config_id, **parameters})
    if len(rows) > _MAX_CONVERSIONS:
        raise TooLarge(f"More than {_MAX_CONVERSIONS:,} conversions are concerned. Check a shorter period.")
    return rows
