import base64
import binascii

_TO_STANDARD = str.maketrans("-_", "+/")


def encode(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).rstrip(b"=").decode()


def decode(text: str) -> bytes:
    """Read either alphabet, padded or not. Raises ValueError on anything else."""
    bare = text.rstrip("=").translate(_TO_STANDARD)
    return binascii.a2b_base64(bare + "=" * (-len(bare) % 4), strict_mode=True)
