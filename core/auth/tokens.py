"""Access and refresh tokens. Both name a session, and are worth nothing once its row is gone."""

import hmac
import re
from datetime import timedelta
from uuid import UUID

from joserfc import jwt
from joserfc.errors import JoseError
from joserfc.jwk import OctKey

from core.errors import Unauthenticated
from core.security.keys import derive_key
from core.settings import Settings
from models.base import utc_now
from models.users import UserSession

_ALGORITHM = "HS256"
_ISSUER = "pushbooster"
_AUDIENCE = "pushbooster-admin"


def sign_access_token(settings: Settings, session: UserSession, lifetime: timedelta) -> str:
    now = utc_now()
    claims = {
        "iss": _ISSUER,
        "aud": _AUDIENCE,
        "sub": str(session.user_id),
        "sid": str(session.id),
        "iat": now,
        "exp": now + lifetime,
    }
    return jwt.encode({"alg": _ALGORITHM}, claims, _access_key(settings), [_ALGORITHM])


def read_access_token(settings: Settings, token: str) -> UUID:
    """The session's id."""
    expected = jwt.JWTClaimsRegistry(
        iss={"essential": True, "value": _ISSUER},
        aud={"essential": True, "value": _AUDIENCE},
        exp={"essential": True},
        sid={"essential": True},
        # Replicas' clocks differ, and one may see a token that another issued "in the future".
        leeway=5,
    )
    try:
        claims = jwt.decode(token, _access_key(settings), [_ALGORITHM]).claims
        expected.validate(claims)
        return UUID(claims["sid"])
    except (JoseError, ValueError, TypeError) as error:
        raise Unauthenticated("The access token is invalid or has expired.") from error


def sign_refresh_token(settings: Settings, session_id: UUID, generation: int) -> str:
    subject = f"{session_id.hex}.{generation}"
    return f"{subject}.{keyed_hash(settings, 'refresh token', subject)}"


def read_refresh_token(settings: Settings, token: str) -> tuple[UUID, int]:
    """The session's id and the token's generation."""
    if parts := re.fullmatch(r"([0-9a-f]{32})\.([0-9]{1,9})\.[0-9a-f]{64}", token):
        session_id, generation = UUID(parts[1]), int(parts[2])
        if hmac.compare_digest(token, sign_refresh_token(settings, session_id, generation)):
            return session_id, generation
    raise Unauthenticated("The refresh token is missing or invalid. Sign in again.")


def keyed_hash(settings: Settings, purpose: str, text: str) -> str:
    return hmac.digest(derive_key(settings.secret_key, purpose), text.encode(), "sha256").hex()


def _access_key(settings: Settings) -> OctKey:
    return OctKey.import_key(derive_key(settings.secret_key, "access token"))
