from api.admin.resource_routes import resource_router
from core.auth.permissions import Permission
from core.campaigns.creatives import CREATIVES

router = resource_router(CREATIVES, "creatives", Permission.CAMPAIGNS_READ, Permission.CAMPAIGNS_WRITE)
