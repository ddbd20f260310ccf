from typing import Any

from fastapi import APIRouter

from api.admin.dependencies import ContextDep, requires
from api.admin.resource_routes import taking
from core.auth.permissions import Permission
from core.system import settings
from core.system.settings import SettingsView, SystemSettingsUpdate

router = APIRouter(prefix="/settings", tags=["settings"])


@router.get("", dependencies=[requires(Permission.SETTINGS_READ)])
async def get_settings(context: ContextDep) -> SettingsView:
    return await settings.describe_settings(context.session, context.settings)


@router.patch("", dependencies=[requires(Permission.SETTINGS_WRITE)])
@taking(body=SystemSettingsUpdate)
async def update_settings(body: Any, context: ContextDep) -> SettingsView:
    return await settings.update_settings(context, body)
