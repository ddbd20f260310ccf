"""Putting costs in force and taking them out again. An import restates whole days, and never adds."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from decimal import Decimal
from typing import Any
from uuid import UUID, uuid4

from sqlalchemy import func, text
from sqlmodel import select

from core.audit.recording import record_audit
from core.costs.resources import COST_IMPORTS, CostImportView, Origin
from core.costs.rows import CostRow, Statement
from core.currencies.amounts import plain
from core.errors import Conflict
from core.reports.marks import costs_changed
from core.resources.context import Context
from models.base import utc_now
from models.costs import CostImport

COSTS_LOCK = "costs"

_STATEMENTS = """
unnest(CAST(:accounts AS text[]), CAST(:sources AS uuid[]), CAST(:days AS date[]))
    AS statements(account, source_id, day)
"""
_IS_STATED = """
(costs.account, costs.source_id, costs.day) = (statements.account, statements.source_id, statements.day)
"""
_WITHDRAW = f"UPDATE costs SET in_force = false FROM {_STATEMENTS} WHERE in_force AND {_IS_STATED}"
_RESTORE = f"""
WITH latest AS MATERIALIZED (
    SELECT statements.*, (
        SELECT import_id FROM costs JOIN cost_imports ON cost_imports.id = import_id
        WHERE status = 'applied' AND {_IS_STATED} ORDER BY number DESC LIMIT 1
    ) FROM {_STATEMENTS}
)
UPDATE costs SET in_force = true FROM latest AS statements
WHERE {_IS_STATED} AND costs.import_id = statements.import_id
"""
_WITHDRAW_IMPORT = """
WITH withdrawn AS (UPDATE costs SET in_force = false WHERE in_force AND import_id = :id RETURNING *)
SELECT DISTINCT account, source_id, day FROM withdrawn
"""


async def state_costs(context: Context, name: str, origin: Origin, rows: Sequence[CostRow]) -> CostImportView:
    """`rows` come from `core.costs.rows.settle`."""
    await context.take_turn(COSTS_LOCK)
    totals: defaultdict[str, Decimal] = defaultdict(Decimal)
    for row in rows:
        totals[row.currency] += row.amount
    statements = {row.statement for row in rows}
    record = CostImport(
        number=(await context.session.scalar(select(func.max(CostImport.number))) or 0) + 1,
        name=name,
        origin=origin,
        created_by=context.actor.email or "",
        accounts=sorted({statement.account for statement in statements} - {""}),
        first_day=min(statement.day for statement in statements),
        last_day=max(statement.day for statement in statements),
        row_count=len(rows),
        totals={currency: plain(total) for currency, total in sorted(totals.items())},
    )
    context.session.add(record)
    await context.session.flush()
    await _for_statements(context, _WITHDRAW, statements)
    await _copy(context, record, rows)
    await costs_changed(context.session, {statement.day for statement in statements})
    after = await COST_IMPORTS.get(context.session, record.id)
    record_audit(context, "import", "cost_import", record.id, name, after=after)
    return after


async def undo_import(context: Context, id: UUID) -> CostImportView:
    """Where it is in force, the import before it is again. A later one stays."""
    await context.take_turn(COSTS_LOCK)
    before = await COST_IMPORTS.get(context.session, id)
    if before.status == "undone":
        raise Conflict("This import has been undone already.")
    record = await context.session.get_one(CostImport, id)
    record.status, record.undone_at = "undone", utc_now()
    await context.session.flush()
    withdrawn = await (await context.session.connection()).execute(text(_WITHDRAW_IMPORT), {"id": id})
    if statements := [Statement(*row) for row in withdrawn]:
        await _for_statements(context, _RESTORE, statements)
        await costs_changed(context.session, {statement.day for statement in statements})
    after = await COST_IMPORTS.get(context.session, id)
    record_audit(context, "undo", "cost_import", id, record.name, before=before, after=after)
    return after


async def _for_statements(context: Context, sql: str, statements: Collection[Statement]) -> None:
    accounts, sources, days = map(list, zip(*statements, strict=True))
    connection = await context.session.connection()
    await connection.execute(text(sql), {"accounts": accounts, "sources": sources, "days": days})


async def _copy(context: Context, record: CostImport, rows: Sequence[CostRow]) -> None:
    """In the session's transaction."""
    driver: Any = (await (await context.session.connection()).get_raw_connection()).driver_connection
    common = (record.created_at, record.created_at, record.id, True)
    await driver.copy_records_to_table(
        "costs",
        columns=["id", "created_at", "updated_at", "import_id", "in_force", *CostRow._fields],
        records=((uuid4(), *common, *row) for row in rows),
    )
