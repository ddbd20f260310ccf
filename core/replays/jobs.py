"""Starting, stepping and cancelling replay jobs, the same for every kind."""

from datetime import datetime
from typing import Any
from uuid import UUID

from pydantic import Field

from core.audit.recording import record_audit
from core.errors import Conflict
from core.replays.aggregates import AggregateReplay
from core.replays.launches import AudienceReplay, RequeueReplay
from core.replays.postbacks import PostbackReplay
from core.replays.replay import Replay, Step
from core.replays.subscribers import InvalidationReplay, ReactivationReplay
from core.resources.context import Context
from core.resources.fields import RecordView
from core.resources.listing import Filters, Listing, any_of
from core.stores import Stores
from core.stores.workflows import ensure_workflow
from models.base import utc_now
from models.recovery_workflows import REPLAY_WORKFLOW
from models.replays import ReplayJob, ReplayKind, ReplayStatus

KINDS: dict[str, type[Replay]] = {
    replay.kind: replay
    for replay in (
        *(RequeueReplay, AudienceReplay, PostbackReplay),
        *(AggregateReplay, InvalidationReplay, ReactivationReplay),
    )
}


class ReplayJobView(RecordView):
    kind: ReplayKind
    summary: str
    parameters: dict[str, Any]
    requested_by: str
    status: ReplayStatus
    status_reason: str
    total: int
    done: int
    launch_id: UUID | None = Field(description="The launch that does the sending, if the job pushes.")
    finished_at: datetime | None


class ReplayJobFilters(Filters):
    kind: list[ReplayKind] = any_of()
    status: list[ReplayStatus] = any_of()


class ReplayJobs(Listing[ReplayJobView]):
    noun = "replay job"
    model = ReplayJob
    view = ReplayJobView
    filters = ReplayJobFilters
    searched = ("summary", "requested_by")


REPLAY_JOBS = ReplayJobs()


async def start_job(stores: Stores, context: Context, replay: Replay) -> ReplayJobView:
    preview = await replay.preview(stores, context.session)
    job = ReplayJob(
        kind=replay.kind,
        summary=preview.summary,
        parameters=replay.model_dump(mode="json", exclude_unset=True),
        requested_by=context.actor.email or "",
        total=preview.count,
    )
    await context.take_turn(f"replay {job.id}")
    await replay.begin(stores, context, job)
    context.session.add(job)
    view = await REPLAY_JOBS.get(context.session, job.id)
    record_audit(context, "start", "replay_job", job.id, job.summary, after=view)
    await ensure_workflow(stores, REPLAY_WORKFLOW, job.id)
    return view


async def cancel_job(stores: Stores, context: Context, id: UUID) -> ReplayJobView:
    """What is done stays done."""
    job = await _hold(context, id)
    if job is None:
        raise REPLAY_JOBS.not_found(id)
    if job.finished_at:
        raise Conflict(f"This job is {job.status}.", code="job_ended")
    job.status = "cancelling"
    await _replay_of(job).stop(stores, context, job)
    record_audit(context, "cancel", "replay_job", id, job.summary)
    # In case somebody has terminated its workflow.
    await ensure_workflow(stores, REPLAY_WORKFLOW, id)
    return await REPLAY_JOBS.get(context.session, id)


async def advance_job(stores: Stores, id: UUID) -> float | None:
    """Takes one step, and returns the seconds until the next. None once the job is over."""
    async with stores.session() as session, session.begin():
        job = await _hold(Context(session, stores.settings), id)
        if job is None or job.finished_at:
            return None
        if job.status == "pending":
            job.status = "running"
    replay = _replay_of(job)
    step = await (replay.wind_up if job.status == "cancelling" else replay.advance)(stores, job)
    async with stores.session() as session, session.begin():
        await _record(Context(session, stores.settings), id, step, job.cursor)
    # The next step finds out whether this one was recorded.
    return step.wait


async def fail_job(stores: Stores, id: UUID, reason: str) -> None:
    async with stores.session() as session, session.begin():
        context = Context(session, stores.settings)
        if job := await _hold(context, id):
            await _replay_of(job).stop(stores, context, job)
            await _record(context, id, Step(job.done, job.cursor, "failed", reason), job.cursor)


async def _record(context: Context, id: UUID, step: Step, taken_from: str) -> None:
    job = await _hold(context, id)
    # An attempt that was given up for dead may have taken the same step.
    if job is None or job.finished_at or job.cursor != taken_from:
        return
    job.done, job.cursor, job.status_reason = step.done, step.cursor, step.reason
    job.total = job.total if step.total is None else step.total
    if step.ending:
        job.status, job.finished_at = step.ending, utc_now()
        outcome = {"status": job.status, "done": job.done, "total": job.total}
        record_audit(context, "finish", "replay_job", id, job.summary, after=outcome)


async def _hold(context: Context, id: UUID) -> ReplayJob | None:
    """Also waits for the request that is starting the job. None if that was rolled back."""
    await context.take_turn(f"replay {id}")
    return await context.session.get(ReplayJob, id, populate_existing=True)


def _replay_of(job: ReplayJob) -> Replay:
    return KINDS[job.kind].model_validate(job.parameters)
