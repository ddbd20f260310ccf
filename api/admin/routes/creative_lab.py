from uuid import UUID

from fastapi import APIRouter

from api.admin.dependencies import SessionDep, requires
from core.auth.permissions import Permission
from core.creatives.ranking import CreativeRanking, PauseCandidates, find_pause_candidates, rank_creatives
from core.service.requests import StoresDep

router = APIRouter(tags=["creative-lab"], dependencies=[requires(Permission.REPORTS_READ)])


@router.get("/campaigns/{id}/creative-ranking")
async def get_creative_ranking(id: UUID, stores: StoresDep, session: SessionDep) -> CreativeRanking:
    """Scores, labels and rank history of the campaign's creatives, best first."""
    return await rank_creatives(stores, session, id)


@router.get("/creative-lab/pause-candidates")
async def list_pause_candidates(stores: StoresDep, session: SessionDep) -> PauseCandidates:
    """Nothing is paused by asking."""
    return await find_pause_candidates(stores, session)
