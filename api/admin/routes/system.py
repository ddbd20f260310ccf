from fastapi import APIRouter

from api.admin.dependencies import requires
from core.auth.permissions import Permission
from core.service.requests import StoresDep
from core.system.pipeline import Pipeline, read_pipeline

router = APIRouter(prefix="/system", tags=["system"], dependencies=[requires(Permission.SETTINGS_READ)])


@router.get("/pipeline")
async def get_pipeline(stores: StoresDep) -> Pipeline:
    """Each consumer group's lag, the insert latency, and whether reports are behind."""
    return await read_pipeline(stores)
