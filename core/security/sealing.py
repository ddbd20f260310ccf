"""Public-key encryption (HPKE, RFC 9180): any service can store a secret that only the sender opens."""

from cryptography.hazmat.primitives import hpke
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey

from core.security import base64url

_SUITE = hpke.Suite(hpke.KEM.X25519, hpke.KDF.HKDF_SHA256, hpke.AEAD.AES_256_GCM)


def generate_key_pair() -> tuple[str, str]:
    """The public and the private half, spelled as the settings take them."""
    private = X25519PrivateKey.generate()
    return (
        base64url.encode(private.public_key().public_bytes_raw()),
        base64url.encode(private.private_bytes_raw()),
    )


def seal(public_key: str, secret: bytes) -> bytes:
    return _SUITE.encrypt(secret, X25519PublicKey.from_public_bytes(base64url.decode(public_key)))


def unseal(private_key: str, sealed: bytes) -> bytes:
    return _SUITE.decrypt(sealed, X25519PrivateKey.from_private_bytes(base64url.decode(private_key)))
