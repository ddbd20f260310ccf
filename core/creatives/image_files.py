"""Turning an upload into an image that is safe to serve: its pixels, encoded afresh, and nothing else."""

import hashlib
from dataclasses import dataclass
from io import BytesIO
from typing import BinaryIO

from PIL import Image, ImageOps

from core.errors import Invalid, TooLarge

MAX_UPLOAD_BYTES = 5 * 2**20
MEDIA_TYPES = {"png": "image/png", "jpg": "image/jpeg"}

_FORMATS = ("PNG", "JPEG", "WEBP", "GIF")
_MAX_PIXELS = 25_000_000
# No notification is drawn larger.
_MAX_SIDE = 1440
_SMALL_BYTES = 200_000


@dataclass(frozen=True)
class CleanImage:
    file: str
    width: int
    height: int
    content: bytes


def clean_image(upload: BinaryIO) -> CleanImage:
    try:
        with Image.open(upload, formats=_FORMATS) as original:
            if original.width * original.height > _MAX_PIXELS:
                raise Image.DecompressionBombError
            is_photo = original.format in ("JPEG", "MPO")
            pixels = ImageOps.exif_transpose(original).convert("RGBA")
    except Image.DecompressionBombError:
        raise TooLarge(f"The image has more than {_MAX_PIXELS:,} pixels.", field="file") from None
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        message = "This is not a whole PNG, JPEG, WebP or GIF image."
        raise Invalid(message, code="not_an_image", field="file") from error
    pixels.thumbnail((_MAX_SIDE, _MAX_SIDE))
    pixels.info.clear()
    opaque = pixels.getchannel("A").getextrema()[0] == 255
    ending, content = "png", b"" if is_photo else _encode(pixels, "PNG")
    # Every subscriber downloads it, often on a phone.
    if is_photo or (opaque and len(content) > _SMALL_BYTES):
        ending, content = "jpg", _encode(pixels.convert("RGB"), "JPEG")
    return CleanImage(f"{hashlib.sha256(content).hexdigest()[:32]}.{ending}", *pixels.size, content)


def _encode(pixels: Image.Image, kind: str) -> bytes:
    encoded = BytesIO()
    pixels.save(encoded, kind, quality=88)
    return encoded.getvalue()
