from uuid import UUID

from fastapi import Request

from api.admin.dependencies import ContextDep, SessionDep, requires
from api.admin.resource_routes import resource_router
from api.admin.uploads import FORM_BYTES, form_description, uploaded
from core.auth.permissions import Permission
from core.campaigns.creatives import CREATIVES, CreativeView, ProviderPayload
from core.creatives import importing
from core.creatives.importing import CreativeImport, CreativeImportResult
from core.creatives.sheets import MAX_FILE_BYTES

BODY_LIMITS = {"/api/v1/creatives/import": MAX_FILE_BYTES + FORM_BYTES}

router = resource_router(CREATIVES, "creatives", Permission.CAMPAIGNS_READ, Permission.CAMPAIGNS_WRITE)
_WRITERS = [requires(Permission.CAMPAIGNS_WRITE)]


@router.post("/import", dependencies=_WRITERS, openapi_extra=form_description(CreativeImport))
async def import_creatives(request: Request, context: ContextDep) -> CreativeImportResult:
    """CSV with the columns `title` and `target_url`, and more if needed. All are added, or none."""
    async with uploaded(request, CreativeImport, MAX_FILE_BYTES, "Split it.") as (options, name, file):
        return await importing.import_creatives(context, options, name, file)


@router.get("/{id}/provider-payload", dependencies=[requires(Permission.CAMPAIGNS_READ)])
async def get_provider_payload(id: UUID, session: SessionDep) -> ProviderPayload:
    return await CREATIVES.provider_payload(session, id)


@router.post("/{id}/undo-overrides", dependencies=_WRITERS)
async def undo_creative_overrides(id: UUID, context: ContextDep) -> CreativeView:
    """Goes back to what the provider last gave, and lets syncs change those fields again."""
    return await CREATIVES.undo_overrides(context, id)
