from typing import Any
from uuid import UUID

from api.admin.dependencies import CallerDep, ContextDep, SessionDep, requires
from api.admin.resource_routes import listing_router, taking
from core.auth.permissions import Permission
from core.replays import jobs
from core.replays.jobs import KINDS, REPLAY_JOBS, ReplayJobView
from core.replays.replay import Replay, ReplayPreview
from core.service.requests import StoresDep

router = listing_router(REPLAY_JOBS, "replay-jobs", Permission.LAUNCHES_READ)


def _add_routes(replay: type[Replay]) -> None:
    kind, allowed = replay.kind, [requires(replay.permission)]

    @router.post(f"/{kind}/preview", name=f"preview_{kind}_job", dependencies=allowed)
    @taking(body=replay)
    async def preview(body: Any, stores: StoresDep, session: SessionDep) -> ReplayPreview:
        """Changes nothing. Refuses whatever starting the job would refuse."""
        found: ReplayPreview = await body.preview(stores, session)
        return found

    @router.post(f"/{kind}", name=f"start_{kind}_job", status_code=201, dependencies=allowed)
    @taking(body=replay)
    async def start(body: Any, stores: StoresDep, context: ContextDep) -> ReplayJobView:
        return await jobs.start_job(stores, context, body)


for _replay in KINDS.values():
    _add_routes(_replay)


@router.post("/{id}/cancel", dependencies=[requires(Permission.POSTBACKS_REPROCESS)])
async def cancel_replay_job(
    id: UUID, stores: StoresDep, context: ContextDep, caller: CallerDep
) -> ReplayJobView:
    """Open to whoever may start a job of its kind."""
    caller.require(KINDS[(await REPLAY_JOBS.get(context.session, id)).kind].permission)
    return await jobs.cancel_job(stores, context, id)
