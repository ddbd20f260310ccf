"""Ids and tokens that only the holder of the identity key can make."""

import base64
import hmac
import re
from functools import cache
from uuid import UUID

import msgspec
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.ciphers.aead import AESSIV
from pydantic import SecretStr

from core.security import base64url
from core.security.keys import derive_key
from models.dsp import Sale
from models.messages import Profile

_KEY_ID = b"\x01"
_TRIGGER = [_KEY_ID + b"trigger"]
_LINK = [_KEY_ID + b"link"]


class Delivery(msgspec.Struct, array_like=True, gc=False):
    """One push to one subscriber. Launch 0 holds the triggers that were created by hand."""

    launch: int
    row: int
    subscriber_id: str
    campaign_id: str
    creative_id: str
    expires_at: int
    profile: Profile
    # Only in a trigger: the values of its creative's personal macros.
    words: dict[str, str] | None = None
    # Only in the links of a notification that a DSP won.
    sale: Sale | None = None


class _PlaceCipher:
    """Hides a launch and a row in one AES block. The six zero bytes that fill it expose a forgery."""

    def __init__(self, key: bytes) -> None:
        cipher = Cipher(algorithms.AES(key), modes.ECB())
        self._encryptor, self._decryptor = cipher.encryptor(), cipher.decryptor()

    def hide(self, launch: int, row: int) -> bytes:
        return self._encryptor.update(launch.to_bytes(4, "big") + row.to_bytes(6, "big") + bytes(6))

    def reveal(self, block: bytes) -> tuple[int, int] | None:
        plain = self._decryptor.update(block) if len(block) == 16 else b""
        if plain[10:] != bytes(6):
            return None
        return int.from_bytes(plain[:4], "big"), int.from_bytes(plain[4:10], "big")


class Identity:
    def __init__(self, key: SecretStr) -> None:
        self._subscriber_key = derive_key(key, "subscriber id")
        self._deliveries = _PlaceCipher(derive_key(key, "delivery id"))
        self._clicks = _PlaceCipher(derive_key(key, "click id"))
        # SIV needs no nonce, so a key has no limit of messages and a delivery always seals alike.
        self._sealer = AESSIV(derive_key(key, "sealed delivery"))
        self._encoder = msgspec.msgpack.Encoder()
        self._decoder = msgspec.msgpack.Decoder(Delivery)

    def subscriber_id(self, endpoint: str) -> str:
        return str(UUID(bytes=hmac.digest(self._subscriber_key, endpoint.encode(), "sha256")[:16]))

    def delivery_id(self, launch: int, row: int) -> UUID:
        return UUID(bytes=self._deliveries.hide(launch, row))

    def place_of_delivery(self, delivery_id: UUID) -> tuple[int, int] | None:
        return self._deliveries.reveal(delivery_id.bytes)

    def click_id(self, launch: int, row: int) -> str:
        """Letters and digits of one case, which survive any network's URL handling."""
        return base64.b32encode(self._clicks.hide(launch, row)).decode().rstrip("=").lower()

    def place_of_click(self, click_id: str) -> tuple[int, int] | None:
        if not re.fullmatch(r"[a-zA-Z2-7]{26}", click_id):
            return None
        return self._clicks.reveal(base64.b32decode(click_id.upper() + "======"))

    def trigger(self, delivery: Delivery) -> str:
        return self._seal(delivery, _TRIGGER)

    def open_trigger(self, token: str) -> Delivery | None:
        return self._open(token, _TRIGGER)

    def link_token(self, delivery: Delivery) -> str:
        """For a notification's URLs, so that following them needs no lookup."""
        return self._seal(delivery, _LINK)

    def open_link_token(self, token: str) -> Delivery | None:
        return self._open(token, _LINK)

    def _seal(self, delivery: Delivery, purpose: list[bytes]) -> str:
        return base64url.encode(_KEY_ID + self._sealer.encrypt(self._encoder.encode(delivery), purpose))

    def _open(self, token: str, purpose: list[bytes]) -> Delivery | None:
        try:
            sealed = base64url.decode(token)
            return (
                self._decoder.decode(self._sealer.decrypt(sealed[1:], purpose))
                if sealed[:1] == _KEY_ID
                else None
            )
        except (ValueError, InvalidTag):
            return None


identity_of = cache(Identity)
