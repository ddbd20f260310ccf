import hmac

from pydantic import SecretStr


def derive_key(secret: SecretStr, purpose: str) -> bytes:
    """A 32-byte key for one purpose, so that no two uses of a secret can be swapped."""
    return hmac.digest(secret.get_secret_value().encode(), purpose.encode(), "sha256")
