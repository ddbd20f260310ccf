from api.admin.resource_routes import resource_router
from core.auth.permissions import Permission
from core.vapid.resource import VAPID_KEYS

router = resource_router(VAPID_KEYS, "vapid-keys", Permission.VAPID_KEYS_READ, Permission.VAPID_KEYS_WRITE)
