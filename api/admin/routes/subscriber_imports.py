from uuid import UUID

from fastapi import APIRouter, Request

from api.admin.csv_response import CsvResponse, csv_response
from api.admin.dependencies import ContextDep, SessionDep, requires
from api.admin.resource_routes import listing_router
from api.admin.uploads import FORM_BYTES, form_description, uploaded
from core.auth.permissions import Permission
from core.service.requests import StoresDep
from core.subscriber_imports import control, retention
from core.subscriber_imports.control import ImportStart
from core.subscriber_imports.preview import ImportPreview, preview_import
from core.subscriber_imports.resource import IMPORTS, SubscriberImportUpdate, describe_import
from core.subscriber_imports.resource import SubscriberImportDetail as Detail
from core.subscriber_imports.uploading import MAX_FILE_BYTES, Upload, upload

# Only the upload may be this large: the other routes have their bodies read before the caller is known.
BODY_LIMITS = {"/api/v1/subscriber-imports/upload": MAX_FILE_BYTES + FORM_BYTES}

router = APIRouter()
router.include_router(
    listing_router(IMPORTS, "subscriber-imports", Permission.SUBSCRIBERS_IMPORT, own_get=True)
)
own = APIRouter(
    prefix="/subscriber-imports",
    tags=["subscriber-imports"],
    dependencies=[requires(Permission.SUBSCRIBERS_IMPORT)],
)


@own.post("/upload", status_code=201, openapi_extra=form_description(Upload))
async def upload_subscribers(request: Request, stores: StoresDep, context: ContextDep) -> Detail:
    """Makes a draft from a CSV or gzipped CSV file. Nobody is added until it is started."""
    async with uploaded(request, Upload, MAX_FILE_BYTES) as (choices, name, file):
        id = await upload(stores, context, choices, name, file)
    return await describe_import(stores, context.session, id)


@own.get("/{id}")
async def get_subscriber_import(id: UUID, stores: StoresDep, session: SessionDep) -> Detail:
    return await describe_import(stores, session, id)


@own.patch("/{id}")
async def update_subscriber_import(
    id: UUID, body: SubscriberImportUpdate, stores: StoresDep, context: ContextDep
) -> Detail:
    await IMPORTS.update(context, id, body)
    return await describe_import(stores, context.session, id)


@own.get("/{id}/preview")
async def preview_subscriber_import(id: UUID, stores: StoresDep, context: ContextDep) -> ImportPreview:
    return await preview_import(stores, context, id)


@own.post("/{id}/start")
async def start_subscriber_import(
    id: UUID, stores: StoresDep, context: ContextDep, body: ImportStart | None = None
) -> Detail:
    """Also resumes an import that has failed."""
    await control.start_import(stores, context, id, body or ImportStart())
    return await describe_import(stores, context.session, id)


@own.post("/{id}/cancel")
async def cancel_subscriber_import(id: UUID, stores: StoresDep, context: ContextDep) -> Detail:
    """Those who were added stay. The rows that were not read yet are deleted."""
    await control.cancel_import(stores, context, id)
    return await describe_import(stores, context.session, id)


@own.post("/{id}/confirm")
async def confirm_subscriber_import(id: UUID, stores: StoresDep, context: ContextDep) -> Detail:
    """Says that the site serves our service worker. `held_subscribers` then falls to 0."""
    await control.confirm_import(stores, context, id)
    return await describe_import(stores, context.session, id)


@own.get("/{id}/rejected-rows", response_class=CsvResponse)
async def export_rejected_rows(id: UUID, stores: StoresDep, context: ContextDep) -> CsvResponse:
    """The rows as the file had them, each with its line and the cause."""
    return await csv_response("rejected-rows", *await retention.rejected_rows(stores, context, id))


@own.delete("/{id}/rejected-rows", status_code=204)
async def delete_rejected_rows(id: UUID, context: ContextDep) -> None:
    await retention.delete_rejected_rows(context, id)


router.include_router(own)
