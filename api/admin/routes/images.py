from uuid import UUID

from fastapi import Request

from api.admin.dependencies import ContextDep, requires
from api.admin.resource_routes import listing_router
from api.admin.uploads import FORM_BYTES, form_description, uploaded
from core.auth.permissions import Permission
from core.creatives.image_files import MAX_UPLOAD_BYTES
from core.creatives.images import IMAGES, UploadedImage
from core.resources.fields import Input

BODY_LIMITS = {"/api/v1/images": MAX_UPLOAD_BYTES + FORM_BYTES}

router = listing_router(IMAGES, "images", Permission.CAMPAIGNS_READ)
_WRITERS = [requires(Permission.CAMPAIGNS_WRITE)]


@router.post("", status_code=201, dependencies=_WRITERS, openapi_extra=form_description(Input))
async def upload_image(request: Request, context: ContextDep) -> UploadedImage:
    """PNG, JPEG, WebP or GIF, up to 5 MB. Its `url` is for a creative's icon, image or badge."""
    async with uploaded(request, Input, MAX_UPLOAD_BYTES, "Make it smaller.") as (_, name, file):
        return await IMAGES.upload(context, name, file)


@router.delete("/{id}", status_code=204, dependencies=_WRITERS)
async def delete_image(id: UUID, context: ContextDep) -> None:
    """Answers 409 while a creative shows it."""
    await IMAGES.delete(context, id)
