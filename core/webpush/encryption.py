"""RFC 8291 message encryption, split into what is done once per subscription and once per push."""

import hmac
import os

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from core.security import base64url

AUTH_BYTES = 16
_POINT_BYTES = 65
_RECORD_SIZE_AND_KEY_LENGTH = (4096).to_bytes(4, "big") + bytes([_POINT_BYTES])
_LAST_RECORD = b"\x02"


def load_browser_key(p256dh: bytes) -> ec.EllipticCurvePublicKey:
    """Raises ValueError unless it is an uncompressed point on P-256."""
    if len(p256dh) != _POINT_BYTES or p256dh[0] != 4:
        raise ValueError("not an uncompressed point")
    return ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), p256dh)


def agree_secret(
    p256dh: bytes, auth: bytes, own_key: ec.EllipticCurvePrivateKey | None = None
) -> tuple[bytes, bytes]:
    """The public half of a key pair made for this subscription, and the keying material they share."""
    own_key = own_key or ec.generate_private_key(ec.SECP256R1())
    sender_key = own_key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    extracted = hmac.digest(auth, own_key.exchange(ec.ECDH(), load_browser_key(p256dh)), "sha256")
    return sender_key, hmac.digest(extracted, b"WebPush: info\x00" + p256dh + sender_key + b"\x01", "sha256")


def encrypt(sender_key: bytes, secret: bytes, plaintext: bytes, salt: bytes = b"") -> bytes:
    """The salt makes each push's key and nonce its own. Give one only to check a test vector."""
    salt = salt or os.urandom(16)
    extracted = hmac.digest(salt, secret, "sha256")
    key = hmac.digest(extracted, b"Content-Encoding: aes128gcm\x00\x01", "sha256")[:16]
    nonce = hmac.digest(extracted, b"Content-Encoding: nonce\x00\x01", "sha256")[:12]
    sealed = AESGCM(key).encrypt(nonce, plaintext + _LAST_RECORD, None)
    return salt + _RECORD_SIZE_AND_KEY_LENGTH + sender_key + sealed


def encrypt_with_fresh_key(endpoint: str, p256dh: bytes, auth: bytes, plaintext: bytes) -> bytes:
    from pywebpush import WebPusher

    keys = {"p256dh": base64url.encode(p256dh), "auth": base64url.encode(auth)}
    body: bytes = WebPusher({"endpoint": endpoint, "keys": keys}).encode(plaintext)["body"]
    return body
