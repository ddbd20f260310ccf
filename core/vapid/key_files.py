"""Reading a P-256 private key as other systems write it. No message repeats any of the key."""

import re
from contextlib import suppress

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec

from core.errors import Invalid
from core.security import base64url

SCALAR_BYTES = 32
_POINT_BYTES = 65

_PEM = re.compile(r"-----BEGIN ([A-Z ]+)-----(.*?)-----END", re.DOTALL)
_ENCRYPTED = "This key has a passphrase. Remove it first: openssl pkey -in old.pem -out plain.pem"
_PUBLIC = "This is a public key. The private one is needed."
_UNREADABLE = "This is not a private key. Give its 32 bytes in base64 or hex, a PEM text, or DER in base64."


def public_half(key: ec.EllipticCurvePrivateKey) -> str:
    return _spelled(key.public_key())


def read_private_key(text: str, public_text: str | None = None) -> ec.EllipticCurvePrivateKey:
    """With `public_text`, the two must be a pair."""
    if "ENCRYPTED" in text and "-----" in text:
        raise _refusal(_ENCRYPTED)
    try:
        key = _load(_bytes_of(text, "PRIVATE"), may_be_short=bool(public_text))
    except TypeError:
        raise _refusal(_ENCRYPTED) from None
    except (ValueError, UnsupportedAlgorithm):
        raise _refusal(_PUBLIC if _read_public_key(text) else _UNREADABLE) from None
    if not (isinstance(key, ec.EllipticCurvePrivateKey) and isinstance(key.curve, ec.SECP256R1)):
        raise _refusal("Web push needs a key on the P-256 curve (prime256v1), and this is another kind.")
    if public_text and _read_public_key(public_text) != public_half(key):
        raise Invalid("This is not the public half of that private key.", code="bad_key", field="public_key")
    return key


def _load(data: bytes, may_be_short: bool) -> object:
    # Some libraries drop a leading zero byte. Only the public half tells that from a key that was cut short.
    if len(data) == SCALAR_BYTES or (may_be_short and len(data) < SCALAR_BYTES):
        return ec.derive_private_key(int.from_bytes(data), ec.SECP256R1())
    return serialization.load_der_private_key(data, None)


def _read_public_key(text: str) -> str | None:
    with suppress(ValueError, UnsupportedAlgorithm):
        data = _bytes_of(text, "PUBLIC")
        if len(data) == _POINT_BYTES:
            return _spelled(ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), data))
        if isinstance(key := serialization.load_der_public_key(data), ec.EllipticCurvePublicKey):
            return _spelled(key)
    return None


def _bytes_of(text: str, kind: str) -> bytes:
    """Keys come out of JSON and `.env` files too, in quotes and with their line ends escaped or lost."""
    text = next((body for label, body in _PEM.findall(text) if kind in label), text)
    bare = re.sub(r"""\\[rn]|[\s"']""", "", text)
    return bytes.fromhex(bare) if re.fullmatch(r"([0-9A-Fa-f]{2}){30,}", bare) else base64url.decode(bare)


def _spelled(key: ec.EllipticCurvePublicKey) -> str:
    point = key.public_bytes(serialization.Encoding.X962, serialization.PublicFormat.UncompressedPoint)
    return base64url.encode(point)


def _refusal(message: str) -> Invalid:
    return Invalid(message, code="bad_key", field="private_key")
