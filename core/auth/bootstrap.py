"""Ways in for whoever runs the command line, which need no mail server."""

import secrets
from datetime import timedelta
from uuid import UUID

from core.audit.recording import record_audit
from core.auth.sessions import Tokens, open_session, sign_in
from core.auth.tokens import keyed_hash, sign_access_token
from core.errors import Unauthenticated
from core.resources.context import Context
from core.stores import Stores
from core.users.enrolment import acting_admin
from models.users import User

SCRIPT_TOKEN_LIFETIME = timedelta(hours=12)
LINK_LIFETIME = timedelta(hours=1)


async def issue_admin_token(stores: Stores) -> str:
    """An admin's Bearer token for scripts."""
    async with stores.session() as database, database.begin():
        context = Context(database, stores.settings)
        admin = await acting_admin(context)
        session = await open_session(context, admin, SCRIPT_TOKEN_LIFETIME)
        record_audit(context, "issue_token", "user", admin.id, admin.email)
    return sign_access_token(stores.settings, session, SCRIPT_TOKEN_LIFETIME)


async def issue_sign_in_link(stores: Stores) -> str:
    """A link that signs an admin in once. Its token is in the fragment, which no server or proxy logs."""
    async with stores.session() as database, database.begin():
        admin = await acting_admin(Context(database, stores.settings))
    token = secrets.token_urlsafe(32)
    await stores.redis.set(_link_key(stores, token), str(admin.id), ex=LINK_LIFETIME)
    return f"{stores.settings.admin_url.rstrip('/')}/sign-in#token={token}"


async def sign_in_by_link(stores: Stores, context: Context, token: str) -> Tokens:
    user_id = await stores.redis.getdel(_link_key(stores, token))
    if not isinstance(user_id, bytes):
        raise Unauthenticated("This link was already used or has expired.", code="invalid_link")
    return await sign_in(context, await context.session.get_one(User, UUID(user_id.decode())), "link")


def _link_key(stores: Stores, token: str) -> str:
    return f"sign-in-link:{keyed_hash(stores.settings, 'sign-in link', token)}"
