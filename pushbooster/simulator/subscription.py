"""One subscription at the simulated push service: its keys, what it was sent, and how it will answer."""

import hmac
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from core.security import base64url


@dataclass(frozen=True)
class Answer:
    """How to treat one valid request. With a 2xx status the push is accepted, even if no answer follows."""

    status: int = 201
    headers: Mapping[str, str] = field(default_factory=dict)
    delay: float = 0
    hang: bool = False
    drop: bool = False


HANG = Answer(hang=True)
DROP = Answer(drop=True)


@dataclass(frozen=True)
class Request:
    headers: Mapping[str, str]
    body: bytes
    time: float
    status: int


@dataclass(frozen=True)
class Push:
    data: Any
    headers: Mapping[str, str]
    time: float


class Subscription:
    """Its keys follow from `secret`, so the same secret gives the same subscription after a restart."""

    def __init__(self, name: str, endpoint: str, vapid_public_key: str, secret: bytes) -> None:
        self.name = name
        self.endpoint = endpoint
        self.vapid_public_key = vapid_public_key
        self.pushes: list[Push] = []
        self.requests: list[Request] = []
        self.cancelled = False
        self._answers: deque[Answer] | None = None

        material = hmac.digest(secret, b"keys", "sha384")
        # 31 bytes are always below the order of the curve.
        self.private_key = ec.derive_private_key(int.from_bytes(material[:31]) + 1, ec.SECP256R1())
        point = self.private_key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        self.p256dh = base64url.encode(point)
        self.auth = base64url.encode(material[32:])

    def script(self, *answers: Answer | int) -> None:
        """Queue the answers to the next valid requests. A number stands for that status."""
        self._answers = self._answers or deque()
        self._answers.extend(Answer(answer) if isinstance(answer, int) else answer for answer in answers)

    def cancel(self) -> None:
        """Answer 410 from now on, as when the user withdraws permission."""
        self.cancelled = True

    def next_answer(self) -> Answer:
        if self.cancelled:
            return Answer(410)
        return self._answers.popleft() if self._answers else Answer()
