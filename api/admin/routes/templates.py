from typing import Any

from fastapi import APIRouter

from api.admin.dependencies import requires
from api.admin.resource_routes import resource_router
from core.auth.permissions import Permission
from core.templates.kinds import KINDS
from core.templates.resource import TEMPLATES

_READ = Permission.CAMPAIGNS_READ

router = APIRouter()
router.include_router(resource_router(TEMPLATES, "templates", _READ, Permission.TEMPLATES_WRITE))


@router.get("/template-defaults", tags=["templates"], dependencies=[requires(_READ)])
async def list_template_defaults() -> dict[str, dict[str, Any]]:
    """For each kind, what a record gets for the fields that its template leaves out."""
    return {name: kind.defaults for name, kind in KINDS.items()}
