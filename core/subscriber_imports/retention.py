"""What is left of a file, and its deletion."""

from collections.abc import AsyncIterator
from itertools import zip_longest
from uuid import UUID

from core.audit.recording import record_audit
from core.errors import Conflict, NotFound
from core.resources.context import Context
from core.resources.csv_export import Batch
from core.stores import Stores
from core.subscriber_imports.chunks import Chunks
from core.subscriber_imports.resource import IMPORTS, RUNNING
from core.subscriber_imports.rows import Rejection
from models.base import utc_now
from models.subscriber_imports import SubscriberImport

_UNFINISHED = ("draft", "failed", *RUNNING)
_LINE, _CAUSE, _SURPLUS = "rejected_line", "rejected_because", "rejected_extra_cells"


async def drop_waiting_rows(context: Context, record: SubscriberImport) -> None:
    await Chunks(context, record.id, "waiting").clear()
    if not record.rejected_rows:
        record.rows_kept_until = None


async def expire_rows(stores: Stores, id: UUID) -> float | None:
    """Delete the rows if their time has come. Otherwise return the seconds until then."""
    async with stores.session() as session, session.begin():
        record = await session.get(SubscriberImport, id, with_for_update=True)
        if record is None or record.rows_kept_until is None:
            return None
        if record.rows_kept_until > (now := utc_now()):
            return (record.rows_kept_until - now).total_seconds()
        context = Context(session, stores.settings)
        await drop_waiting_rows(context, record)
        await Chunks(context, id, "rejected").clear()
        ending = {"status": "expired", "finished_at": now} if record.status in _UNFINISHED else {}
        await IMPORTS.change(context, record, {"rows_kept_until": None, **ending}, "expire")
        return None


async def delete_rejected_rows(context: Context, id: UUID) -> None:
    [record] = await IMPORTS.lock(context, [id])
    if record.status in _UNFINISHED:
        raise Conflict(
            f"This import is {record.status}. Let it finish, or cancel it.", code="import_unfinished"
        )
    await Chunks(context, id, "rejected").clear()
    await IMPORTS.change(context, record, {"rows_kept_until": None}, "delete_rejected")


async def rejected_rows(stores: Stores, context: Context, id: UUID) -> tuple[list[str], AsyncIterator[Batch]]:
    """The columns and rows of a file that can be corrected and imported in its turn."""
    view = await IMPORTS.get(context.session, id)
    if not (view.rejected_rows and view.rows_kept_until):
        raise NotFound("This import has no rejected rows, or they have been deleted.")
    record_audit(context, "export_rejected", "subscriber_import", id, view.name)
    notes = [_LINE, _CAUSE, *([_SURPLUS] if "too_many_cells" in view.rejections else [])]
    width = len(view.columns)

    def as_mapping(row: Rejection) -> dict[str, object]:
        own = dict(zip_longest(view.columns, row.cells[:width], fillvalue=""))
        return {**own, _LINE: row.line, _CAUSE: row.message, _SURPLUS: ", ".join(row.cells[width:])}

    async def batches() -> AsyncIterator[Batch]:
        # A session of its own, as it outlasts the request's.
        async with stores.session() as session:
            chunks, cursor = Chunks(Context(session, stores.settings), id, "rejected"), 0
            while found := await chunks.first_from(cursor, Rejection):
                yield map(as_mapping, found[1])
                cursor = found[0] + 1

    return list(dict.fromkeys([*view.columns, *notes])), batches()
