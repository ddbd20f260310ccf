from uuid import UUID

from fastapi import APIRouter

from api.admin.dependencies import ContextDep, SessionDep, requires
from api.admin.resource_routes import listing_router
from core.auth.permissions import Permission
from core.schedules import resource
from core.schedules.outlook import NextRun, next_runs
from core.schedules.resource import SCHEDULE_RUNS, ScheduleInput, ScheduleView
from core.schedules.timing import Timing
from core.service.requests import StoresDep

own = APIRouter(prefix="/campaigns/{id}/schedule", tags=["schedules"])
_READERS = [requires(Permission.CAMPAIGNS_READ)]
_OPERATORS = [requires(Permission.LAUNCHES_OPERATE)]


@own.get("", dependencies=_READERS)
async def get_schedule(id: UUID, session: SessionDep) -> ScheduleView | None:
    return await resource.get_schedule(session, id)


@own.put("", dependencies=_OPERATORS)
async def save_schedule(id: UUID, body: ScheduleInput, context: ContextDep) -> ScheduleView:
    """Replaces it as a whole. Like a launch, an enabled schedule makes a draft campaign active."""
    return await resource.save_schedule(context, id, body)


@own.delete("", status_code=204, dependencies=_OPERATORS)
async def delete_schedule(id: UUID, context: ContextDep) -> None:
    await resource.delete_schedule(context, id)


@own.post("/next-runs", dependencies=_READERS)
async def list_next_runs(id: UUID, body: Timing, stores: StoresDep, session: SessionDep) -> list[NextRun]:
    """The next ten runs of a timing that need not be saved. It changes nothing."""
    return await next_runs(stores, session, id, body)


router = APIRouter()
router.include_router(own)
router.include_router(listing_router(SCHEDULE_RUNS, "schedule-runs", Permission.LAUNCHES_READ))
