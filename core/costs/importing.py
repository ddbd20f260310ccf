"""From a file or a form to costs in force: all of them, or none."""

import asyncio
from contextlib import suppress
from typing import Annotated, BinaryIO
from uuid import UUID

from pydantic import Field
from sqlalchemy import func
from sqlmodel import col, select
from sqlmodel.ext.asyncio.session import AsyncSession

from core.audiences.filters import Country
from core.costs.files import read_costs
from core.costs.options import CostImportOptions
from core.costs.preview import CostOutcome, preview_costs
from core.costs.resources import Origin
from core.costs.rows import CostRow, Draft, Known, load_known, settle
from core.costs.stating import COSTS_LOCK, state_costs
from core.currencies.amounts import Currency, Money
from core.currencies.rates import load_rates
from core.errors import Invalid
from core.reports.query import Day
from core.resources.context import Context
from core.resources.fields import Input, Line, Name, TimeZone
from models.base import utc_now
from models.costs import CostImport, CostMapping

_SHOWN = 200


class EnteredCost(Input):
    day: Day
    source_id: Name = Field(description="Or the source's name or slug.")
    amount: Annotated[Money, Field(ge=0, max_digits=18, decimal_places=6)]
    subid: Line = ""
    country: Country | None = None
    campaign_id: Name | None = Field(None, description="Or the campaign's name.")
    currency: Currency | None = None


class CostEntry(Input):
    rows: list[EnteredCost] = Field(min_length=1, max_length=5000)
    account: Line = Field("", description="The traffic account, such as the ad network's name.")
    currency: Currency | None = Field(None, description="Default: the reporting currency.")
    timezone: TimeZone | None = Field(None, description="Of the days. Default: the system setting.")
    name: Name = Field("Manual entry", description="In the list of imports.")
    preview: bool = Field(False, description="Store nothing.")


class CostFileOutcome(CostOutcome):
    headers: list[str]
    columns: dict[str, str] = Field(description="The header that each field was read from.")
    skipped_lines: list[int] = Field(description=f"The first {_SHOWN} rows of totals, and notes.")
    questions: list[str] = Field(description="The options that would settle a problem.")
    unknown_sources: list[str] = Field(description="To be given in `source_names`.")


async def import_file(
    context: Context, options: CostImportOptions, name: str, file: BinaryIO
) -> CostFileOutcome:
    options = await _with_mapping(context.session, options)
    known = await load_known(context.session)
    draft = await asyncio.to_thread(read_costs, file, options, known)
    label = "".join(filter(str.isprintable, name))[:200] or "Upload"
    outcome = await _state(context, draft, known, label, "file", options.preview)
    return CostFileOutcome(
        **dict(outcome),
        headers=draft.headers,
        columns=draft.columns,
        skipped_lines=draft.skipped[:_SHOWN],
        questions=sorted(draft.questions),
        unknown_sources=sorted(draft.unknown_sources)[:_SHOWN],
    )


async def enter_costs(context: Context, entry: CostEntry) -> CostOutcome:
    known, draft = await load_known(context.session), Draft()
    for number, row in enumerate(entry.rows, 1):
        try:
            draft.rows[number] = CostRow(
                account=entry.account,
                source_id=known.sources.find(row.source_id),
                day=row.day,
                timezone=entry.timezone or known.timezone,
                subid=row.subid,
                country=row.country or "",
                campaign_id=known.campaigns.find(row.campaign_id) if row.campaign_id else None,
                currency=row.currency or entry.currency or known.currency,
                amount=row.amount,
            )
        except ValueError as error:
            draft.problems[number] = str(error)
    return await _state(context, draft, known, entry.name, "entry", entry.preview)


async def known_accounts(session: AsyncSession) -> list[str]:
    names = select(func.jsonb_array_elements_text(CostImport.accounts)).distinct()
    return sorted(await session.exec(names), key=str.casefold)


async def _state(
    context: Context, draft: Draft, known: Known, name: str, origin: Origin, preview: bool
) -> CostOutcome:
    if not preview:
        await context.take_turn(COSTS_LOCK)
    exchange = await load_rates(context.session, {row.currency for row in draft.rows.values()})
    rows = await asyncio.to_thread(settle, draft, await known_accounts(context.session), exchange, utc_now())
    if draft.problems and not preview:
        raise _refusal(draft, origin)
    outcome = await preview_costs(context.session, draft, rows, known, exchange)
    if preview:
        return outcome
    stated = await state_costs(context, name, origin, rows)
    return outcome.model_copy(update={"id": stated.id, "status": "applied"})


def _refusal(draft: Draft, origin: Origin) -> Invalid:
    noun, field = ("Line", "file") if origin == "file" else ("Row", "rows")
    faults = [f"{noun} {at}: {why}" if at else why for at, why in sorted(draft.problems.items())[:3]]
    more = len(draft.problems) - len(faults)
    faults += [f"{more:,} more are faulty; a preview lists them."] if more else []
    return Invalid(f"Nothing was imported. {' '.join(faults)}", code="bad_row", field=field)


async def _with_mapping(session: AsyncSession, options: CostImportOptions) -> CostImportOptions:
    if not options.mapping:
        return options
    wanted = col(CostMapping.name) == options.mapping
    with suppress(ValueError):
        wanted = col(CostMapping.id) == UUID(options.mapping)
    saved = (await session.exec(select(CostMapping).where(wanted))).first()
    if saved is None:
        raise Invalid(f"There is no saved mapping {options.mapping!r}.", field="mapping")
    given = options.model_dump(exclude_unset=True)
    names = saved.reading.get("source_names", {}) | options.source_names
    return CostImportOptions.model_validate(saved.reading | given | {"source_names": names})
