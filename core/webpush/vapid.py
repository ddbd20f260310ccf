"""RFC 8292: the header that tells a push service who is sending."""

from cryptography.hazmat.primitives.asymmetric import ec
from joserfc import jwt
from joserfc.jwk import ECKey

from core.security.sealing import unseal
from core.settings import Settings
from models.vapid_keys import VapidKey

# A full day is refused by a service whose clock is behind ours.
_LIFETIME_SECONDS = 12 * 3600
# Apple asks for a new token no more than hourly.
_REUSE_SECONDS = 6 * 3600


class VapidSigner:
    """Signs once per key and origin, and reuses the token."""

    def __init__(self, settings: Settings) -> None:
        if settings.sealing_private_key is None:
            raise ValueError("The sender needs PUSHBOOSTER_SEALING_PRIVATE_KEY.")
        self._sealing_key = settings.sealing_private_key.get_secret_value()
        self._subject = settings.vapid_subject or f"mailto:{settings.admin_email}"
        self._headers: dict[tuple[str, str], tuple[int, str]] = {}

    def authorization(self, key: VapidKey, origin: str, now: int) -> str:
        signed_at, header = self._headers.get((key.public_key, origin), (0, ""))
        if not 0 <= now - signed_at < _REUSE_SECONDS:
            scalar = int.from_bytes(unseal(self._sealing_key, key.sealed_private_key), "big")
            private = ECKey.import_key(ec.derive_private_key(scalar, ec.SECP256R1()))
            claims = {"aud": origin, "exp": now + _LIFETIME_SECONDS, "sub": self._subject}
            header = f"vapid t={jwt.encode({'alg': 'ES256'}, claims, private)}, k={key.public_key}"
            self._headers[key.public_key, origin] = now, header
        return header
