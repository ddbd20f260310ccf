from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Query

from api.admin.dependencies import SessionDep, requires
from api.admin.resource_routes import resource_router
from core.auth.permissions import Permission
from core.best_time.rankings import SubscriberHours, hours_of
from core.best_time.report import BestTimePlan, BestTimeReport, describe_plan, report_best_time
from core.launches.routine import Hold
from core.reports.query import Period
from core.sequences.resource import SEQUENCES
from core.sequences.running import holds_of
from core.sequences.steps import STEPS
from core.service.requests import StoresDep

_READ, _WRITE = Permission.CAMPAIGNS_READ, Permission.LAUNCHES_OPERATE

router = APIRouter()
router.include_router(resource_router(SEQUENCES, "sequences", _READ, _WRITE))
router.include_router(resource_router(STEPS, "sequence-steps", _READ, _WRITE))


@router.get("/sequences/{id}/holds", tags=["sequences"], dependencies=[requires(_READ)])
async def list_sequence_holds(id: UUID, stores: StoresDep, session: SessionDep) -> list[Hold]:
    """The steps that cannot be sent now, and why."""
    return await holds_of(stores, session, id)


@router.get("/campaigns/{id}/best-time/plan", tags=["best time"], dependencies=[requires(_READ)])
async def get_best_time_plan(id: UUID, stores: StoresDep, session: SessionDep) -> BestTimePlan:
    """While the mode is off, this is what its defaults would give."""
    return await describe_plan(stores, session, id)


@router.get(
    "/campaigns/{id}/best-time/report", tags=["best time"], dependencies=[requires(Permission.REPORTS_READ)]
)
async def get_best_time_report(
    id: UUID, period: Annotated[Period, Query()], stores: StoresDep, session: SessionDep
) -> BestTimeReport:
    return await report_best_time(stores, session, id, period)


@router.get(
    "/subscribers/{id}/best-hours", tags=["best time"], dependencies=[requires(Permission.SUBSCRIBERS_READ)]
)
async def get_best_hours(id: UUID, stores: StoresDep) -> SubscriberHours:
    return await hours_of(stores, id)
