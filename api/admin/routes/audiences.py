from uuid import UUID

from fastapi import APIRouter

from api.admin.dependencies import SessionDep, requires
from api.admin.resource_routes import resource_router
from core.audiences import estimate, preview
from core.audiences.segments import SEGMENTS
from core.auth.permissions import Permission
from core.service.requests import StoresDep

router = APIRouter()
router.include_router(
    resource_router(SEGMENTS, "segments", Permission.CAMPAIGNS_READ, Permission.CAMPAIGNS_WRITE)
)
_READERS = [requires(Permission.CAMPAIGNS_READ)]


@router.post("/audiences/estimate", tags=["campaigns"], dependencies=_READERS)
async def estimate_audience(
    body: estimate.EstimateRequest, stores: StoresDep, session: SessionDep
) -> estimate.Estimate:
    """An exact count for filters that need not be saved. It changes nothing."""
    return await estimate.estimate_audience(stores, session, body)


@router.get("/campaigns/{id}/preview", tags=["campaigns"], dependencies=_READERS)
async def preview_launch(id: UUID, stores: StoresDep, session: SessionDep) -> preview.LaunchPreview:
    """What a launch would do if all of it went out now."""
    return await preview.preview_launch(stores, session, id)
