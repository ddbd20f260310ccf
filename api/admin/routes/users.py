from uuid import UUID

from api.admin.dependencies import ContextDep, requires
from api.admin.resource_routes import resource_router
from core.auth.permissions import Permission
from core.users.resource import USERS, UserApproval, UserView

router = resource_router(USERS, "users", Permission.USERS_MANAGE, Permission.USERS_MANAGE)


@router.post("/{id}/approve", dependencies=[requires(Permission.USERS_MANAGE)])
async def approve_user(id: UUID, context: ContextDep, body: UserApproval | None = None) -> UserView:
    return await USERS.approve(context, id, body.role if body else None)
