from api.admin.resource_routes import resource_router
from core.auth.permissions import Permission
from core.notes.resource import NOTES

router = resource_router(NOTES, "notes", Permission.CAMPAIGNS_READ, Permission.NOTES_WRITE)
