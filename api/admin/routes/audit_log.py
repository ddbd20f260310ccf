from api.admin.resource_routes import listing_router
from core.audit.log import AUDIT_LOG
from core.auth.permissions import Permission

router = listing_router(AUDIT_LOG, "audit-log", Permission.AUDIT_READ)
