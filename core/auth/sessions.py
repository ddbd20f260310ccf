"""A sign-in from start to end: opening it, recognising it, renewing it and revoking it."""

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Literal
from uuid import UUID

from pydantic import Field
from sqlmodel import col, delete, select
from sqlmodel.sql.expression import SelectOfScalar

from core.audit.recording import record_audit
from core.auth.permissions import ROLE_PERMISSIONS, Permission, UserRole
from core.auth.tokens import read_access_token, read_refresh_token, sign_access_token, sign_refresh_token
from core.errors import Forbidden, Unauthenticated
from core.resources.context import Actor, Context
from core.resources.fields import View
from core.settings import Settings
from core.stores import Stores
from models.base import utc_now
from models.users import User, UserSession

ACCESS_LIFETIME = timedelta(minutes=15)
SESSION_LIFETIME = timedelta(days=30)
# For this long after a rotation, the old and the new refresh token both yield the new one. Tabs that
# refresh together therefore end up with the same cookie, in whatever order their answers arrive.
ROTATION_GRACE = timedelta(seconds=30)

_ENDED = "This session has ended. Sign in again."


class Me(View):
    id: UUID
    email: str
    role: UserRole
    status: Literal["pending", "active"]
    permissions: list[Permission] = Field(description="Empty until an admin approves the user.")


class Tokens(View):
    access_token: str
    token_type: Literal["Bearer"] = "Bearer"
    expires_in: int = Field(description="Seconds that the access token lasts.")
    refresh_token: str | None = Field(description="Null when the refresh was made with the cookie.")
    user: Me


@dataclass(frozen=True)
class Caller:
    user: Me
    session_id: UUID

    def require_approval(self) -> None:
        if self.user.status != "active":
            raise Forbidden("An admin has yet to approve your account.", code="pending_approval")

    def require(self, permission: Permission) -> None:
        self.require_approval()
        if permission not in self.user.permissions:
            raise Forbidden(f"The {self.user.role} role lacks the {permission} permission.")


async def authenticate(stores: Stores, access_token: str) -> Caller:
    """Reads the user afresh, so that a logout, a disabling or a new role counts at once."""
    session_id = read_access_token(stores.settings, access_token)
    async with stores.session() as database:
        user = await database.scalar(_user_of(session_id))
    if user is None:
        raise Unauthenticated(_ENDED)
    return Caller(_describe(user), session_id)


async def open_session(context: Context, user: User, lifetime: timedelta) -> UserSession:
    if user.status == "disabled":
        raise Forbidden("An admin has disabled your account.", code="account_disabled")
    now = utc_now()
    expired = (col(UserSession.user_id) == user.id, col(UserSession.expires_at) < now)
    await context.session.exec(delete(UserSession).where(*expired))
    session = UserSession(user_id=user.id, expires_at=now + lifetime)
    context.session.add(session)
    return session


async def sign_in(context: Context, user: User, method: str) -> Tokens:
    session = await open_session(context, user, SESSION_LIFETIME)
    user.last_login_at = utc_now()
    _audit_as(context, user, "sign_in", method=method)
    return _tokens(context.settings, session, user)


async def refresh(stores: Stores, refresh_token: str, address: str) -> Tokens:
    """Has a transaction of its own, because revoking a stolen session must outlast the refusal."""
    session_id, generation = read_refresh_token(stores.settings, refresh_token)
    async with stores.session() as database:
        session = await database.get(UserSession, session_id, with_for_update=True)
        user = await database.scalar(_user_of(session_id))
        if session is None or user is None:
            raise Unauthenticated(_ENDED)
        now = utc_now()
        in_grace = session.rotated_at is not None and now - session.rotated_at < ROTATION_GRACE
        if generation < session.generation - in_grace:
            await database.delete(session)
            _audit_as(Context(database, stores.settings, Actor(address=address)), user, "refresh_token_reuse")
            await database.commit()
            raise Unauthenticated("This refresh token was already used, so its session has been ended.")
        if not in_grace:
            session.generation += 1
            session.rotated_at = now
            await database.commit()
    return _tokens(stores.settings, session, user)


async def sign_out(context: Context, access_token: str, refresh_token: str) -> None:
    """Either token will do: a browser's access token has often expired by the time it signs out."""
    session_ids = set()
    with suppress(Unauthenticated):
        session_ids.add(read_access_token(context.settings, access_token))
    with suppress(Unauthenticated):
        session_ids.add(read_refresh_token(context.settings, refresh_token)[0])
    if not session_ids:
        raise Unauthenticated("Send a valid access token or refresh token to sign out.")
    for session_id in session_ids:
        if user := await context.session.scalar(_user_of(session_id)):
            await context.session.exec(delete(UserSession).where(col(UserSession.id) == session_id))
            _audit_as(context, user, "sign_out")


async def end_sessions_of(context: Context, user_id: UUID) -> None:
    await context.session.exec(delete(UserSession).where(col(UserSession.user_id) == user_id))


def _user_of(session_id: UUID) -> SelectOfScalar[User]:
    live = (UserSession.id == session_id, UserSession.expires_at > utc_now(), User.status != "disabled")
    return select(User).join(UserSession).where(*live)


def _describe(user: User) -> Me:
    permissions = ROLE_PERMISSIONS[user.role] if user.status == "active" else frozenset()
    return Me.model_validate({**user.model_dump(), "permissions": sorted(permissions)})


def _tokens(settings: Settings, session: UserSession, user: User) -> Tokens:
    return Tokens(
        access_token=sign_access_token(settings, session, ACCESS_LIFETIME),
        expires_in=int(ACCESS_LIFETIME.total_seconds()),
        refresh_token=sign_refresh_token(settings, session.id, session.generation),
        user=_describe(user),
    )


def _audit_as(context: Context, user: User, action: str, **details: str) -> None:
    as_user = replace(context, actor=replace(context.actor, user_id=user.id, email=user.email))
    record_audit(as_user, action, "user", user.id, user.email, after=details or None)
