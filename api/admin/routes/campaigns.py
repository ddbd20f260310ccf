from uuid import UUID

from api.admin.dependencies import ContextDep, requires
from api.admin.resource_routes import resource_router
from core.auth.permissions import Permission
from core.campaigns.cloning import CampaignClone, clone_campaign
from core.campaigns.resource import CAMPAIGNS, CampaignView
from core.caps.limits import Scaling

router = resource_router(CAMPAIGNS, "campaigns", Permission.CAMPAIGNS_READ, Permission.CAMPAIGNS_WRITE)
_WRITERS = [requires(Permission.CAMPAIGNS_WRITE)]


@router.post("/{id}/clone", name="clone_campaign", status_code=201, dependencies=_WRITERS)
async def clone(id: UUID, context: ContextDep, body: CampaignClone | None = None) -> CampaignView:
    return await clone_campaign(context, id, body.name if body else None)


@router.post("/{id}/archive", dependencies=_WRITERS)
async def archive_campaign(id: UUID, context: ContextDep) -> CampaignView:
    return await CAMPAIGNS.archive(context, id)


@router.post("/{id}/scale", dependencies=_WRITERS)
async def scale_campaign(id: UUID, body: Scaling, context: ContextDep) -> CampaignView:
    """Raises or lowers each of the campaign's `caps`. Running launches follow within a second."""
    return await CAMPAIGNS.scale(context, id, body.percent)
