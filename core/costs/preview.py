"""What stating some costs would change."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from typing import Literal
from uuid import UUID

from pydantic import Field
from sqlalchemy import func, select
from sqlmodel.ext.asyncio.session import AsyncSession

from core.costs.in_force import value_of_cost
from core.costs.resources import COSTS
from core.costs.rows import CostRow, Draft, Known, Statement
from core.currencies.amounts import Money
from core.currencies.rates import RateTable
from core.resources.fields import View

_SHOWN = 200
_SAMPLE = 10


class RowProblem(View):
    line: int = Field(description="Of the file, or the row's number from 1. 0 stands for the whole.")
    message: str


class SampleCost(View):
    day: date
    timezone: str
    account: str
    source_name: str
    subid: str
    country: str
    campaign_name: str | None
    amount: Money
    currency: str


class DayChange(View):
    """One source's day in one traffic account. Values are in the reporting currency."""

    day: date
    account: str
    source_id: UUID
    source_name: str
    before: Money | None = Field(description="What is replaced. Null if the account had nothing.")
    rows_before: int
    after: Money
    other_accounts: Money = Field(description="What other accounts have for this source and day. It stays.")


class CostOutcome(View):
    id: UUID | None = Field(description="Of the import, by which it is undone. Null in a preview.")
    status: Literal["preview", "applied"]
    currency: str = Field(description="The reporting currency.")
    row_count: int = Field(description="After summing rows that differ only in amount.")
    total: Money
    day_count: int
    replaced_days: int
    replaced_total: Money
    other_accounts_total: Money
    days: list[DayChange] = Field(description=f"The first {_SHOWN}, those that replace something first.")
    sample: list[SampleCost]
    problem_count: int = Field(description="While there is any, nothing can be imported.")
    problems: list[RowProblem] = Field(description=f"The first {_SHOWN}.")


async def preview_costs(
    session: AsyncSession, draft: Draft, rows: Sequence[CostRow], known: Known, exchange: RateTable
) -> CostOutcome:
    after: defaultdict[Statement, Decimal] = defaultdict(Decimal)
    for row in rows:
        after[row.statement] += exchange.convert(row.amount, row.currency, row.day)
    before = await _in_force(session, list(after))
    others: defaultdict[tuple[UUID, date], Decimal] = defaultdict(Decimal)
    for statement, (value, _) in before.items():
        if statement not in after:
            others[statement.source_id, statement.day] += value
    names, replaced = known.sources.by_id, after.keys() & before.keys()
    shown = sorted(after, key=lambda it: (it not in replaced, it.day, names[it.source_id], it.account))
    return CostOutcome(
        id=None,
        status="preview",
        currency=known.currency,
        row_count=len(rows),
        total=sum(after.values(), Decimal(0)),
        day_count=len(after),
        replaced_days=len(replaced),
        replaced_total=sum((before[it][0] for it in replaced), Decimal(0)),
        other_accounts_total=sum((others[key] for key in {it[1:] for it in after}), Decimal(0)),
        days=[
            DayChange(
                **it._asdict(),
                source_name=names[it.source_id],
                before=before[it][0] if it in before else None,
                rows_before=before[it][1] if it in before else 0,
                after=after[it],
                other_accounts=others[it.source_id, it.day],
            )
            for it in shown[:_SHOWN]
        ],
        sample=[
            SampleCost(
                **row._asdict(),
                source_name=names[row.source_id],
                campaign_name=known.campaigns.by_id[row.campaign_id] if row.campaign_id else None,
            )
            for row in rows[:_SAMPLE]
        ],
        problem_count=len(draft.problems),
        problems=[RowProblem(line=at, message=draft.problems[at]) for at in sorted(draft.problems)[:_SHOWN]],
    )


async def _in_force(session: AsyncSession, near: Sequence[Statement]) -> dict[Statement, tuple[Decimal, int]]:
    """The value and number of rows of every account's statement for these sources and days."""
    if not near:
        return {}
    costs, days = COSTS.table.c, [statement.day for statement in near]
    keys = (costs.account, costs.source_id, costs.day)
    sums = select(*keys, func.coalesce(func.sum(value_of_cost()), 0), func.count()).where(
        costs.in_force,
        costs.source_id.in_({statement.source_id for statement in near}),
        costs.day.between(min(days), max(days)),
    )
    found = await (await session.connection()).execute(sums.group_by(*keys))
    return {Statement(account, source, day): (value, count) for account, source, day, value, count in found}
