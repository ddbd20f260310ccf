from collections.abc import Mapping
from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from sqlmodel import select

from core.auth.permissions import UserRole
from core.auth.sessions import end_sessions_of
from core.errors import Conflict
from core.mail import send_mail
from core.resources.context import Context
from core.resources.fields import Email, Input, RecordView, omittable
from core.resources.listing import Filters, any_of
from core.resources.resource import Resource
from models.users import User

UserStatus = Literal["pending", "active", "disabled"]


class UserInvitation(Input):
    """The user is approved in advance, and gets an email that says where to sign in."""

    email: Email
    role: UserRole = "viewer"


class UserUpdate(Input):
    role: UserRole = omittable()
    status: Literal["active", "disabled"] = omittable("Disabling ends the user's sessions.")


class UserApproval(Input):
    role: UserRole = omittable("Default: the role that the user has, at first `viewer`.")


class UserView(RecordView):
    email: str
    role: UserRole
    status: UserStatus
    last_login_at: datetime | None


class UserFilters(Filters):
    status: list[UserStatus] = any_of()
    role: list[UserRole] = any_of()


class Users(Resource[User, UserView]):
    """Disabled, never deleted: a deleted address could simply sign up again."""

    noun = "user"
    model = User
    view = UserView
    filters = UserFilters
    searched = ("email",)
    labelled_by = "email"
    create_input = UserInvitation
    update_input = UserUpdate

    async def build(self, context: Context, values: dict[str, Any]) -> User:
        await context.take_turn(f"enrol {values['email']}")
        return User(**values, status="active")

    async def create(self, context: Context, data: Input, action: str = "invite") -> UserView:
        user = await super().create(context, data, action)
        text = (
            f"You have been invited to Push Booster, with the {user.role} role.\n\n"
            f"Sign in with this email address at {context.settings.admin_url.rstrip('/')}/sign-in\n"
        )
        await send_mail(context.settings, user.email, "You are invited to Push Booster", text)
        return user

    async def check(self, context: Context, record: User, previous: Mapping[str, Any]) -> None:
        if (previous.get("role", record.role), previous.get("status", record.status)) == ("admin", "active"):
            # Without taking turns, two admins could each remove the other at the same moment.
            await context.take_turn("admins")
            admins = select(User.id).where(User.role == "admin", User.status == "active")
            if await context.session.scalar(admins.limit(1)) is None:
                raise Conflict("This is the last admin. Make someone else an admin first.", code="last_admin")
        if record.status == "disabled":
            await end_sessions_of(context, record.id)

    async def approve(self, context: Context, id: UUID, role: UserRole | None = None) -> UserView:
        [user] = await self.lock(context, [id])
        if user.status != "pending":
            raise Conflict(f"This user is {user.status}, and not waiting for approval.")
        return await self.change(context, user, {"status": "active", "role": role or user.role}, "approve")


USERS = Users()
