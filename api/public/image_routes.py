import re

from fastapi import APIRouter, Request, Response

from core.creatives.image_files import MEDIA_TYPES
from core.creatives.images import PATH, ImageCache
from core.errors import NotFound

router = APIRouter(prefix=PATH, tags=["images"])

_HEADERS = {
    # The name is the hash of the content.
    "Cache-Control": "public, max-age=31536000, immutable",
    "Content-Security-Policy": "default-src 'none'; sandbox",
    "Cross-Origin-Resource-Policy": "cross-origin",
    "X-Content-Type-Options": "nosniff",
}


@router.head("/{file}", include_in_schema=False)
@router.get("/{file}", response_class=Response)
async def image(file: str, request: Request) -> Response:
    """An icon or image that an operator uploaded."""
    if not (named := re.fullmatch(r"[0-9a-f]{32}\.(png|jpg)", file)):
        raise NotFound("There is no such image.")
    images: ImageCache = request.app.state.images
    return Response(await images.get(file), media_type=MEDIA_TYPES[named[1]], headers=_HEADERS)
