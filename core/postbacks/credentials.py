"""A config's token and signing secret: how they are kept, and how a request proves that it knows one."""

import hmac
import secrets
from functools import cache

from cryptography.hazmat.primitives.ciphers.aead import AESSIV
from pydantic import SecretStr

from core.postbacks.parameters import is_json, without_parameter
from core.security import base64url
from core.security.keys import derive_key
from core.settings import Settings
from models.conversions import RawRequest


def new_token() -> str:
    return secrets.token_hex(16)


def seal_secret(settings: Settings, secret: str) -> str:
    """Not a hash: the URL must be shown again, and signatures need the secret itself."""
    return base64url.encode(_cipher(settings.identity_key).encrypt(secret.encode(), None))


def open_secret(settings: Settings, sealed: str) -> str:
    return _cipher(settings.identity_key).decrypt(base64url.decode(sealed), None).decode()


def signature_of(secret: str, request: RawRequest, body: bytes) -> str:
    """Covers all that is read: the query, the body as it was sent, or both with a line feed between."""
    if not is_json(request):
        body = without_parameter(body.decode("latin-1"), "signature").encode("latin-1")
    parts = (without_parameter(request.query, "signature").encode(), body)
    return hmac.new(secret.encode(), b"\n".join(filter(None, parts)), "sha256").hexdigest()


def is_same(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(), expected.encode())


@cache
def _cipher(key: SecretStr) -> AESSIV:
    return AESSIV(derive_key(key, "postback secrets"))
