"""Imports of several chunks, which are interrupted, cancelled or forgotten."""

from datetime import timedelta
from uuid import UUID

import pytest
from sqlmodel import select

from core.stores.workflows import ensure_workflow
from core.subscriber_imports import running
from core.subscriber_imports.chunks import CHUNK_ROWS
from models.base import utc_now
from models.subscriber_imports import ImportChunk, SubscriberImport
from models.subscriber_workflows import EXPIRY_WORKFLOW
from tests.moving.mover import counts, csv_bytes, csv_rows, file_of, path_of

SIZE = 2 * CHUNK_ROWS + 100


async def stored_chunks(stores, record):
    async with stores.session() as session:
        return (
            await session.exec(select(ImportChunk).where(ImportChunk.import_id == UUID(record["id"])))
        ).all()


async def overwrite(stores, record, **values):
    async with stores.session() as session, session.begin():
        (await session.get_one(SubscriberImport, UUID(record["id"]))).sqlmodel_update(values)


@pytest.fixture
async def interrupted(mover, stores, monkeypatch):
    """Its worker died after queueing the second chunk and before noting that. Each chunk has one bad row."""
    rows = mover.crowd(SIZE)
    for number in (1, CHUNK_ROWS + 1, SIZE):
        rows[number][2] = "short"
    record = await mover.upload(csv_bytes(*rows))
    await overwrite(stores, record, status="importing", started_at=utc_now())
    settle = running._settle

    async def die_at_the_second(stores, id, number, *outcome):
        if number:
            raise SystemError
        return await settle(stores, id, number, *outcome)

    monkeypatch.setattr(running, "_settle", die_at_the_second)
    with pytest.raises(SystemError):
        await running.import_rows(stores, UUID(record["id"]), 0)
    return record


async def test_a_resumed_import_counts_every_row_once(mover, scene, stores, interrupted):
    assert (await scene.get(path_of(interrupted)))["processed_rows"] == CHUNK_ROWS
    record = await mover.finish(interrupted)
    assert counts(record) == {"total": SIZE, "added": SIZE - 3, "unchanged": 0, "rejected": 3}
    rejected = csv_rows(await mover.admin.get(path_of(record, "rejected-rows")))
    assert [int(row["rejected_line"]) for row in rejected] == [2, CHUNK_ROWS + 2, SIZE + 1]
    assert {chunk.kind for chunk in await stored_chunks(stores, record)} == {"rejected"}

    exported = csv_rows(await mover.admin.get("/subscribers/export", params={"import_id": record["id"]}))
    assert len(exported) == len({row["endpoint"] for row in exported}) == SIZE - 3
    history = (
        await (await stores.temporal())
        .get_workflow_handle(f"subscriber-import-{record['id']}")
        .fetch_history()
    )
    assert b"/push/" not in b"".join(event.SerializeToString() for event in history.events)


async def test_cancelling_keeps_those_who_were_added_and_deletes_the_unread_rows(
    mover, scene, stores, interrupted
):
    await scene.post(path_of(interrupted, "cancel"))
    record = await mover.until(interrupted, lambda now: now["finished_at"])
    assert (record["status"], record["added_rows"]) == ("cancelled", 2 * CHUNK_ROWS - 2)
    assert record["unchanged_rows"] == 0
    assert {chunk.kind for chunk in await stored_chunks(stores, record)} == {"rejected"}


async def test_an_import_that_was_stopped_in_temporal_shows_as_failed_and_resumes(mover, stores):
    record = await mover.upload(csv_bytes(*mover.crowd(3)))
    await overwrite(stores, record, status="importing", started_at=utc_now())
    await running.finish_import(stores, UUID(record["id"]), "It was cancelled in Temporal.")
    failed = await mover.scene.get(path_of(record))
    assert (failed["status"], failed["status_reason"]) == ("failed", "It was cancelled in Temporal.")
    resumed = await mover.finish(record)
    assert (resumed["status"], resumed["status_reason"], resumed["added_rows"]) == ("completed", "", 3)


async def test_a_drafts_rows_are_encrypted_and_go_when_it_is_cancelled(mover, scene, stores):
    draft = await mover.upload(file_of(mover.subscriptions(2)))
    [chunk] = await stored_chunks(stores, draft)
    assert b"/push/" not in chunk.sealed_rows
    cancelled = await scene.post(path_of(draft, "cancel"))
    assert (cancelled["status"], cancelled["rows_kept_until"]) == ("cancelled", None)
    assert await stored_chunks(stores, draft) == []


async def test_a_forgotten_draft_expires(mover, stores):
    draft = await mover.upload(file_of(mover.subscriptions(2)))
    timer = (await stores.temporal()).get_workflow_handle(f"{EXPIRY_WORKFLOW}-{draft['id']}")
    assert (await timer.describe()).status.name == "RUNNING"
    await overwrite(stores, draft, rows_kept_until=utc_now() + timedelta(seconds=1))
    await ensure_workflow(stores, EXPIRY_WORKFLOW, draft["id"], 0.01, afresh=True)
    await mover.until(draft, lambda now: now["status"] == "expired")
    assert await stored_chunks(stores, draft) == []
    assert (await mover.admin.post(path_of(draft, "start"))).status_code == 409
