"""What an import would do with the first rows of its file. Nothing is stored, and no credential shown."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from typing import cast
from uuid import UUID

from pydantic import Field
from sqlmodel import select

from ch_schema.rows import Subscriber
from core.errors import Conflict
from core.resources.context import Context
from core.resources.fields import View
from core.stores import Stores
from core.subscriber_imports.chunks import Chunks
from core.subscriber_imports.columns import REQUIRED
from core.subscriber_imports.resource import IMPORTS
from core.subscriber_imports.rows import LENIENT_FIELDS, Rejection, RowReader
from core.subscribers.changes import STAYING
from core.subscribers.store import find_subscribers
from core.tabular.table import Row, cell_text
from core.tabular.values import DateOrder, infer_date_order
from models.base import utc_now
from models.sources import Source
from models.subscriber_imports import SubscriberImport
from models.vapid_keys import VapidKey

_SHOWN_ROWS = 10


class AcceptedRow(View):
    line: int
    outcome: str = Field(description="`new`, `left` (the file says so) or `unchanged` (known already).")
    origin: str
    subscribed_at: datetime
    country: str
    language: str
    timezone: str
    browser: str
    channel: str
    subid: str


class RejectionCause(View):
    code: str
    rows: int
    line: int = Field(description="Of the first such row.")
    message: str


class ImportPreview(View):
    obstacles: list[str] = Field(description="The import can start once there are none.")
    warnings: list[str]
    date_order: DateOrder | None
    sampled_rows: int
    new_rows: int
    left_rows: int
    unchanged_rows: int
    rejected_rows: int
    rejections: list[RejectionCause]
    rows: list[AcceptedRow] = Field(description=f"The first {_SHOWN_ROWS} that are accepted.")


async def row_reader(
    context: Context, record: SubscriberImport, inferred: DateOrder | None = None
) -> RowReader:
    usable = select(VapidKey.public_key, VapidKey.id).where(VapidKey.status != "revoked")
    return RowReader(
        context.settings,
        record,
        await context.session.get_one(Source, record.source_id),
        {public_key: str(id) for public_key, id in await context.session.exec(usable)},
        cast(DateOrder | None, record.date_order) or inferred,
        record.started_at or utc_now(),
    )


async def preview_import(stores: Stores, context: Context, id: UUID) -> ImportPreview:
    record = await context.session.get(SubscriberImport, id)
    if record is None:
        raise IMPORTS.not_found(id)
    first = await Chunks(context, id, "waiting").first_from(0, Row) if record.status == "draft" else None
    if first is None:
        raise Conflict(f"This import is {record.status}. Only a draft has a preview.", code="not_a_draft")
    rows = first[1]
    reader = await row_reader(
        context, record, infer_date_order(_column(record, "subscribed_at", rows).values())
    )
    verdicts = await asyncio.to_thread(reader.judge, rows)
    accepted = {row.line: one for row, one in zip(rows, verdicts, strict=True) if isinstance(one, Subscriber)}
    outcomes = await _outcomes(stores, accepted)
    counts, causes = Counter(outcomes.values()), _causes(verdicts)
    traits = AcceptedRow.model_fields.keys() - {"line", "outcome"}
    return ImportPreview(
        obstacles=_obstacles(reader, causes),
        warnings=list(_warnings(record, [row for row in rows if row.line in accepted])),
        date_order=reader.date_order,
        sampled_rows=len(rows),
        new_rows=counts["new"],
        left_rows=counts["left"],
        unchanged_rows=counts["unchanged"],
        rejected_rows=len(rows) - len(accepted),
        rejections=causes,
        rows=[
            AcceptedRow(line=line, outcome=outcomes[line], **{name: getattr(one, name) for name in traits})
            for line, one in list(accepted.items())[:_SHOWN_ROWS]
        ],
    )


def _column(record: SubscriberImport, field: str, rows: list[Row]) -> dict[int, str]:
    """The field's values by line, without the blank ones."""
    if field not in record.mapping:
        return {}
    at = record.columns.index(record.mapping[field])
    return {line: text for line, cells in rows if at < len(cells) and (text := cell_text(cells[at]))}


def _warnings(record: SubscriberImport, rows: list[Row]) -> Iterator[str]:
    for field, (read, expected) in LENIENT_FIELDS.items():
        if lines := [line for line, text in _column(record, field, rows).items() if not read(text)]:
            yield (
                f"The {field} is left out where it is not {expected}: "
                f"in {len(lines):,} of these rows, first at line {lines[0]}."
            )


async def _outcomes(stores: Stores, accepted: dict[int, Subscriber]) -> dict[int, str]:
    seen = set(await find_subscribers(stores, {one.subscriber_id for one in accepted.values()}))
    outcomes = {}
    for line, one in accepted.items():
        outcomes[line] = (
            "unchanged" if one.subscriber_id in seen else "new" if one.status in STAYING else "left"
        )
        seen.add(one.subscriber_id)
    return outcomes


def _causes(verdicts: list[Subscriber | Rejection]) -> list[RejectionCause]:
    causes: dict[str, RejectionCause] = {}
    for one in verdicts:
        if isinstance(one, Rejection):
            first = RejectionCause(code=one.code, rows=0, line=one.line, message=one.message)
            causes.setdefault(one.code, first).rows += 1
    return list(causes.values())


def _obstacles(reader: RowReader, causes: list[RejectionCause]) -> list[str]:
    record = reader.record
    obstacles = [
        f"Choose the column that holds {field}." for field in REQUIRED if field not in record.mapping
    ]
    # The source's own key is no default: under a wrong one, every push to them would be refused.
    if record.vapid_key_id is None and "vapid_public_key" not in record.mapping:
        obstacles.append("Choose the VAPID key that these people subscribed under.")
    if record.vapid_key_id and str(record.vapid_key_id) not in reader.key_ids.values():
        obstacles.append("The chosen VAPID key is revoked, so nothing could be sent to them.")
    if reader.source.status == "archived":
        obstacles.append("The source is archived. Choose another one.")
    return obstacles + [f"Line {one.line}: {one.message}" for one in causes if one.code == "ambiguous_date"]
