"""How an account comes to exist without an invitation."""

from sqlmodel import col, select

from core.audit.recording import record_audit
from core.resources.context import Context
from models.users import User


async def enrol(context: Context, email: str) -> User:
    """The account of an address whose owner has proved it. A new one waits for approval.

    The first admin's is approved at once, but stays demoted or disabled if another admin has done that.
    """
    await context.take_turn(f"enrol {email}")
    known = await context.session.scalar(select(User).where(User.email == email))
    user = known or User(email=email)
    is_first_admin = user.status == "pending" and email == _first_admin_email(context)
    if is_first_admin:
        user.role, user.status = "admin", "active"
    if is_first_admin or not known:
        context.session.add(user)
        state = {"role": user.role, "status": user.status}
        record_audit(context, "approve" if known else "create", "user", user.id, email, after=state)
        await context.session.flush()
    return user


async def acting_admin(context: Context) -> User:
    """The first admin, or the oldest active one if the first has been demoted or disabled."""
    first = await enrol(context, _first_admin_email(context))
    admins = select(User).where(User.role == "admin", User.status == "active")
    preferred = admins.order_by(col(User.id) != first.id, col(User.created_at)).limit(1)
    return (await context.session.exec(preferred)).one()


def _first_admin_email(context: Context) -> str:
    return context.settings.admin_email.strip().lower()
