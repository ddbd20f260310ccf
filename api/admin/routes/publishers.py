from api.admin.resource_routes import resource_router
from core.auth.permissions import Permission
from core.publishers.resource import PUBLISHERS

router = resource_router(PUBLISHERS, "publishers", Permission.PUBLISHERS_READ, Permission.PUBLISHERS_WRITE)
