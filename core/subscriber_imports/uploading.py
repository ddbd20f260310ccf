"""Taking a file. All of it is read here, so a damaged one is refused before any row is applied."""

import asyncio
from datetime import timedelta
from typing import BinaryIO
from uuid import UUID

from core.audit.recording import record_audit
from core.errors import Invalid
from core.resources.context import Context
from core.resources.fields import Input, omittable
from core.resources.listing import table_of
from core.resources.references import require_existing
from core.stores import Stores
from core.stores.workflows import ensure_workflow
from core.subscriber_imports.chunks import Chunks, split
from core.subscriber_imports.columns import EXPECTED, format_of, guess_mapping
from core.subscriber_imports.resource import IMPORTS
from core.tabular.delimited import Limits, read_csv
from models.base import utc_now
from models.sources import Source
from models.subscriber_imports import SubscriberImport
from models.subscriber_workflows import EXPIRY_WORKFLOW
from models.vapid_keys import VapidKey

MAX_FILE_BYTES = 2**30
LIMITS = Limits(unpacked_characters=4_000_000_000, lines=10_000_000, row_characters=65_536)
DRAFT_LIFETIME = timedelta(days=1)


class Upload(Input):
    source_id: UUID
    vapid_key_id: UUID = omittable("The key that they subscribed under. It can be chosen later.")


async def upload(stores: Stores, context: Context, choices: Upload, name: str, file: BinaryIO) -> UUID:
    session = context.session
    await require_existing(session, table_of(Source), [choices.source_id], "source_id")
    if choices.vapid_key_id:
        await require_existing(session, table_of(VapidKey), [choices.vapid_key_id], "vapid_key_id")
    table = await asyncio.to_thread(read_csv, file, EXPECTED, LIMITS)
    record = SubscriberImport(
        **choices.model_dump(),
        name="".join(filter(str.isprintable, name))[:200] or "Unnamed file",
        format=format_of(table.columns),
        columns=table.columns,
        mapping=guess_mapping(table.columns),
        rows_kept_until=utc_now() + DRAFT_LIFETIME,
    )
    session.add(record)
    await session.flush()
    waiting, pieces = Chunks(context, record.id, "waiting"), split(table.rows)
    total = 0
    while rows := await asyncio.to_thread(next, pieces, None):
        # A chunk's number is the count of the rows before it, so the workflow's cursor reads as progress.
        await waiting.put(total, rows)
        total += len(rows)
    if not total:
        raise Invalid("The file has a header but no rows.", code="empty_file", field="file")
    record.total_rows = total
    view = await IMPORTS.get(session, record.id)
    record_audit(context, "upload", "subscriber_import", record.id, record.name, after=view)
    await ensure_workflow(stores, EXPIRY_WORKFLOW, record.id, DRAFT_LIFETIME.total_seconds())
    return record.id
