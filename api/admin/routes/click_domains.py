from uuid import UUID

from api.admin.dependencies import ContextDep, requires
from api.admin.resource_routes import resource_router
from core.auth.permissions import Permission
from core.click_domains.resource import CLICK_DOMAINS, ClickDomainView

router = resource_router(CLICK_DOMAINS, "click-domains", Permission.SETTINGS_READ, Permission.SETTINGS_WRITE)


@router.post("/{id}/check", dependencies=[requires(Permission.SETTINGS_WRITE)])
async def check_click_domain(id: UUID, context: ContextDep) -> ClickDomainView:
    """Asks the domain for a proof that only this installation can give."""
    return await CLICK_DOMAINS.check_now(context, id)
