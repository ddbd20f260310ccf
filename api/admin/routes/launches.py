from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Header

from api.admin.dependencies import ContextDep, SessionDep, requires
from api.admin.resource_routes import listing_router
from core.auth.permissions import Permission
from core.launches import control, starting
from core.launches.resource import LAUNCHES, LaunchDetail, describe_launch
from core.service.requests import StoresDep
from core.system.settings import SettingsView, set_sending_paused

router = APIRouter()
router.include_router(listing_router(LAUNCHES, "launches", Permission.LAUNCHES_READ, own_get=True))
operating = APIRouter(tags=["launches"], dependencies=[requires(Permission.LAUNCHES_OPERATE)])


@router.get("/launches/{id}", tags=["launches"], dependencies=[requires(Permission.LAUNCHES_READ)])
async def get_launch(id: UUID, stores: StoresDep, session: SessionDep) -> LaunchDetail:
    return await describe_launch(stores, session, id)


@operating.post("/campaigns/{id}/launches", status_code=201)
async def start_launch(
    id: UUID,
    stores: StoresDep,
    context: ContextDep,
    idempotency_key: Annotated[str | None, Header(max_length=200, pattern=r"^[ -~]+$")] = None,
) -> LaunchDetail:
    """Makes a draft campaign active. Repeating an `Idempotency-Key` gives the same launch again."""
    launch_id = await starting.start_launch(stores, context, id, idempotency_key)
    # The workflow is waiting for this transaction.
    await context.session.commit()
    return await describe_launch(stores, context.session, launch_id)


@operating.post("/launches/{id}/pause")
async def pause_launch(id: UUID, stores: StoresDep, context: ContextDep) -> LaunchDetail:
    await control.command_launch(stores, context, id, "pause")
    return await describe_launch(stores, context.session, id)


@operating.post("/launches/{id}/resume")
async def resume_launch(id: UUID, stores: StoresDep, context: ContextDep) -> LaunchDetail:
    await control.command_launch(stores, context, id, "resume")
    return await describe_launch(stores, context.session, id)


@operating.post("/launches/{id}/cancel")
async def cancel_launch(id: UUID, stores: StoresDep, context: ContextDep) -> LaunchDetail:
    await control.command_launch(stores, context, id, "cancel")
    return await describe_launch(stores, context.session, id)


@operating.post("/sending/pause")
async def pause_all_sending(context: ContextDep) -> SettingsView:
    """Holds every launch, and any that starts later, until `sending/resume`."""
    return await set_sending_paused(context, True)


@operating.post("/sending/resume")
async def resume_all_sending(context: ContextDep) -> SettingsView:
    """A launch that was paused on its own stays paused."""
    return await set_sending_paused(context, False)


router.include_router(operating)
