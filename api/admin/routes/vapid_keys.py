from fastapi import APIRouter

from api.admin.dependencies import ContextDep, requires
from api.admin.resource_routes import resource_router
from core.auth.permissions import Permission
from core.service.requests import StoresDep
from core.vapid.resource import VAPID_KEYS, VapidKeyImport, VapidKeyView
from core.vapid.usage import VapidKeyUsage, key_usage

READ, WRITE = Permission.VAPID_KEYS_READ, Permission.VAPID_KEYS_WRITE

router = APIRouter()


@router.get("/vapid-keys/usage", tags=["vapid-keys"], dependencies=[requires(READ)])
async def list_vapid_key_usage(stores: StoresDep) -> list[VapidKeyUsage]:
    """How many subscribers remain on each key. A key with none is left out."""
    return await key_usage(stores)


@router.post("/vapid-keys/import", status_code=201, tags=["vapid-keys"], dependencies=[requires(WRITE)])
async def import_vapid_key(body: VapidKeyImport, context: ContextDep) -> VapidKeyView:
    return await VAPID_KEYS.create(context, body, "import")


router.include_router(resource_router(VAPID_KEYS, "vapid-keys", READ, WRITE))
