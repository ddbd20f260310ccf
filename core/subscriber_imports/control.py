"""What an operator does with an import."""

from datetime import timedelta
from uuid import UUID

from pydantic import Field

from core.errors import Conflict, Invalid
from core.resources.context import Context
from core.resources.fields import Input
from core.stores import Stores
from core.stores.workflows import ensure_workflow
from core.subscriber_imports.preview import preview_import
from core.subscriber_imports.resource import IMPORTS, RUNNING
from core.subscriber_imports.retention import drop_waiting_rows
from models.base import utc_now
from models.subscriber_workflows import IMPORT_WORKFLOW, RELEASE_WORKFLOW

_KEPT_AFTER_START = timedelta(days=7)


class ImportStart(Input):
    worker_confirmed: bool = Field(
        False, description="The site already serves our service worker, so launches may reach them at once."
    )


async def start_import(stores: Stores, context: Context, id: UUID, choice: ImportStart) -> None:
    """Also resumes one that failed, or whose workflow somebody terminated."""
    [record] = await IMPORTS.lock(context, [id])
    was_running = record.status == "importing"
    if record.status == "draft":
        preview = await preview_import(stores, context, id)
        if preview.obstacles:
            raise Invalid(" ".join(preview.obstacles), code="import_not_ready")
        now = utc_now()
        values = {
            "status": "importing",
            "date_order": preview.date_order,
            "started_at": now,
            "confirmed_at": now if choice.worker_confirmed else None,
            "rows_kept_until": now + _KEPT_AFTER_START,
        }
        await IMPORTS.change(context, record, values, "start")
    elif record.status == "failed":
        values = {"status": "importing", "status_reason": "", "finished_at": None}
        await IMPORTS.change(context, record, values, "resume")
    elif not was_running:
        raise Conflict(f"This import is {record.status}. Upload the file again.", code="import_ended")
    await ensure_workflow(stores, IMPORT_WORKFLOW, id, 0, afresh=not was_running)


async def cancel_import(stores: Stores, context: Context, id: UUID) -> None:
    """Those who were added stay. The rows that were not read yet are deleted."""
    [record] = await IMPORTS.lock(context, [id])
    was_running = record.status in RUNNING
    if was_running or record.status == "failed":
        await IMPORTS.change(context, record, {"status": "cancelling", "finished_at": None}, "cancel")
        await ensure_workflow(stores, IMPORT_WORKFLOW, id, 0, afresh=not was_running)
    elif record.status == "draft":
        await drop_waiting_rows(context, record)
        await IMPORTS.change(context, record, {"status": "cancelled", "finished_at": utc_now()}, "cancel")
    else:
        raise Conflict(f"This import is {record.status}.", code="import_ended")


async def confirm_import(stores: Stores, context: Context, id: UUID) -> None:
    """The site serves our worker, so the import's subscribers may be launched to."""
    [record] = await IMPORTS.lock(context, [id])
    if record.started_at is None or record.status in RUNNING:
        raise Conflict(f"This import is {record.status}. Confirm it once it has run.", code="import_not_run")
    await IMPORTS.change(context, record, {"confirmed_at": record.confirmed_at or utc_now()}, "confirm")
    await ensure_workflow(stores, RELEASE_WORKFLOW, id)
