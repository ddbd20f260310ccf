from uuid import UUID

from fastapi import APIRouter

from api.admin.dependencies import ContextDep, SessionDep, requires
from api.admin.resource_routes import listing_router
from core.auth.permissions import Permission
from core.blocklists.placements import (
    BLOCKED_PLACEMENTS,
    Blocking,
    Blocklist,
    BlocklistChange,
    Placements,
    block,
    blocklist_of,
    unblock,
)

router = APIRouter()
router.include_router(listing_router(BLOCKED_PLACEMENTS, "blocked-placements", Permission.SOURCES_READ))
_WRITERS = [requires(Permission.SOURCES_WRITE)]


@router.get("/sources/{id}/blocklist", tags=["sources"], dependencies=[requires(Permission.SOURCES_READ)])
async def get_source_blocklist(id: UUID, session: SessionDep) -> Blocklist:
    """The whole list, to hand to the ad network."""
    return await blocklist_of(session, id)


@router.post("/sources/{id}/block", tags=["sources"], dependencies=_WRITERS)
async def block_placements(id: UUID, body: Blocking, context: ContextDep) -> BlocklistChange:
    return BlocklistChange(changed=await block(context, id, body.values, body.dimension, body.reason))


@router.post("/sources/{id}/unblock", tags=["sources"], dependencies=_WRITERS)
async def unblock_placements(id: UUID, body: Placements, context: ContextDep) -> BlocklistChange:
    return BlocklistChange(changed=await unblock(context, id, body.values, body.dimension))
