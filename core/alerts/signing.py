"""A webhook's signature, as the Standard Webhooks specification has it."""

import base64
import hmac

_PREFIX = "whsec_"
_LEAST_KEY_BYTES = 16


def key_bytes(key: str) -> bytes:
    if not key.startswith(_PREFIX):
        return key.encode()
    try:
        decoded = base64.b64decode(key.removeprefix(_PREFIX), validate=True)
    except ValueError:
        decoded = b""
    if len(decoded) < _LEAST_KEY_BYTES:
        raise ValueError(f"After {_PREFIX} must come the base64 of at least {_LEAST_KEY_BYTES} bytes.")
    return decoded


def signed_headers(key: str, id: str, timestamp: int, body: bytes) -> dict[str, str]:
    digest = hmac.digest(key_bytes(key), f"{id}.{timestamp}.".encode() + body, "sha256")
    return {
        "webhook-id": id,
        "webhook-timestamp": str(timestamp),
        "webhook-signature": f"v1,{base64.b64encode(digest).decode()}",
    }
