from api.admin.resource_routes import resource_router
from core.auth.permissions import Permission
from core.sources.resource import SOURCES

router = resource_router(SOURCES, "sources", Permission.SOURCES_READ, Permission.SOURCES_WRITE)
