"""What a request must satisfy: RFC 8030, 8291 and 8292, and the strictest rule of any vendor's service."""

import json
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import http_ece
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.utils import encode_dss_signature

from core.security import base64url
from pushbooster.simulator.subscription import Subscription

MAX_BODY_BYTES = 4096
MAX_TOKEN_SECONDS = 24 * 3600
URGENCIES = ("very-low", "low", "normal", "high")

_AUTHORIZATION = re.compile(r"vapid t=([\w-]+\.[\w-]+\.[\w-]+), ?k=([\w-]+)", re.ASCII)
_SUBJECT = re.compile(r"(mailto:[^@\s]+@|https://)[\w-]+(\.[\w-]+)+\S*")


class Refusal(Exception):
    def __init__(self, status: int, cause: str) -> None:
        super().__init__(cause)
        self.status = status
        self.cause = cause


def check_vapid(authorization: str, expected_key: str, origin: str, now: float) -> None:
    if not (match := _AUTHORIZATION.fullmatch(authorization)):
        raise Refusal(401, "Authorization is not `vapid t=..., k=...` in unpadded base64url")
    token, key = match.groups()
    if key != expected_key:
        raise Refusal(403, "the VAPID key is not the one the subscription was made with")
    claims = _verified_claims(token, key)
    if claims.get("aud") != origin:
        raise Refusal(403, f"aud is {claims.get('aud')!r}, not {origin!r}")
    expiry = claims.get("exp")
    if not isinstance(expiry, int) or not now < expiry < now + MAX_TOKEN_SECONDS:
        raise Refusal(403, f"exp is {expiry!r}, not a time within the next 24 hours")
    if not _SUBJECT.fullmatch(str(claims.get("sub"))):
        raise Refusal(403, f"sub is {claims.get('sub')!r}, not a mailto: or https: address with a domain")


@lru_cache(maxsize=256)
def _verified_claims(token: str, key: str) -> dict[str, Any]:
    """Verified without the sender's JOSE library, so that one mistake cannot hide another."""
    try:
        header, claims, signature = (base64url.decode(part) for part in token.split("."))
        if json.loads(header)["alg"] != "ES256" or len(signature) != 64:
            raise Refusal(403, "the token is not signed with ES256")
        ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), base64url.decode(key)).verify(
            encode_dss_signature(int.from_bytes(signature[:32]), int.from_bytes(signature[32:])),
            token.rpartition(".")[0].encode(),
            ec.ECDSA(hashes.SHA256()),
        )
        return dict(json.loads(claims))
    except InvalidSignature:
        raise Refusal(403, "the token's signature is wrong") from None
    except (ValueError, KeyError, TypeError):
        raise Refusal(401, "the token is not a JWT") from None


def check_headers(headers: Mapping[str, str], body: bytes) -> None:
    if headers.get("Content-Length") != str(len(body)):
        raise Refusal(411, "Content-Length is missing")
    if len(body) > MAX_BODY_BYTES:
        raise Refusal(413, f"the body is over {MAX_BODY_BYTES} bytes")
    if not re.fullmatch(r"[1-9][0-9]*", headers.get("TTL", "")):
        raise Refusal(400, f"TTL is {headers.get('TTL')!r}, not a number of at least 1")
    if headers.get("Urgency", "normal") not in URGENCIES:
        raise Refusal(400, f"Urgency is {headers['Urgency']!r}, not one of {', '.join(URGENCIES)}")
    if "Topic" in headers and not re.fullmatch(r"[A-Za-z0-9_-]{1,32}", headers["Topic"]):
        raise Refusal(400, f"Topic is {headers['Topic']!r}, not 1 to 32 base64url characters")
    if headers.get("Content-Encoding") != "aes128gcm":
        raise Refusal(400, f"Content-Encoding is {headers.get('Content-Encoding')!r}, not aes128gcm")


def decrypt(body: bytes, subscription: Subscription) -> Any:
    """A vendor's service cannot read a push. This one does the browser's part too, to catch more."""
    auth = base64url.decode(subscription.auth)
    try:
        plain = http_ece.decrypt(body, private_key=subscription.private_key, auth_secret=auth)
    except (http_ece.ECEException, ValueError):
        raise Refusal(400, "the body cannot be decrypted with the subscription's keys") from None
    try:
        return json.loads(plain)
    except ValueError:
        raise Refusal(400, "the decrypted body is not JSON") from None
