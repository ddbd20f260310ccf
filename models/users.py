from datetime import datetime
from uuid import UUID

from sqlmodel import Field

from models.base import TIMESTAMP, Record


class User(Record, table=True):
    __tablename__ = "users"

    # Lower case.
    email: str = Field(unique=True)
    # admin, manager, finance or viewer. It grants nothing unless the status is active.
    role: str = Field(default="viewer")
    # pending, active or disabled.
    status: str = Field(default="pending")
    last_login_at: datetime | None = Field(default=None, sa_type=TIMESTAMP)


class UserSession(Record, table=True):
    """One sign-in. Deleting the row revokes every token issued for it."""

    __tablename__ = "user_sessions"

    user_id: UUID = Field(foreign_key="users.id", index=True, ondelete="CASCADE")
    expires_at: datetime = Field(sa_type=TIMESTAMP)
    # Counts the refresh token's rotations. The token is derived from it, so none is stored.
    generation: int = 0
    rotated_at: datetime | None = Field(default=None, sa_type=TIMESTAMP)
