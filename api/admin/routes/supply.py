"""Providers and their syncs, DSPs, and sending custom campaigns."""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Header, Query

from api.admin.dependencies import ContextDep, SessionDep, requires
from api.admin.resource_routes import listing_router, resource_router
from core.auth.permissions import Permission
from core.dsp.configs import DSP_CONFIGS
from core.dsp.figures import DspFigures, DspFiguresQuery, dsp_figures
from core.dsp.trial import DspTrial, DspTrialRequest, try_dsp
from core.launches.resource import LaunchDetail, describe_launch
from core.launches.sending_custom import CustomSend, send_custom
from core.providers.configs import PROVIDER_CONFIGS
from core.providers.preview import ProviderPreview, ProviderTrial, preview
from core.providers.syncs import PROVIDER_SYNCS, ProviderSyncView, request_sync
from core.service.requests import StoresDep

_READ, _WRITE = Permission.CAMPAIGNS_READ, Permission.CAMPAIGNS_WRITE
_WRITERS = [requires(_WRITE)]

router = APIRouter()
providers = resource_router(PROVIDER_CONFIGS, "creative-provider-configs", _READ, _WRITE)
dsps = resource_router(DSP_CONFIGS, "dsp-configs", _READ, _WRITE)


@providers.post("/preview", dependencies=_WRITERS)
async def preview_provider(body: ProviderTrial, stores: StoresDep, context: ContextDep) -> ProviderPreview:
    """Reads the provider's first page with these settings, and stores none of it."""
    return await preview(stores, context, body)


@router.post("/campaigns/{id}/syncs", status_code=202, tags=["provider-syncs"], dependencies=_WRITERS)
async def sync_campaign(id: UUID, stores: StoresDep, context: ContextDep) -> ProviderSyncView:
    """Queues a sync, or gives the one that is unfinished."""
    return await request_sync(stores, context, id, "manual")


@dsps.post("/{id}/test", dependencies=_WRITERS)
async def try_dsp_config(id: UUID, body: DspTrialRequest, context: ContextDep) -> DspTrial:
    """Asks once for a bid. No notice or tracker is called."""
    return await try_dsp(context, id, body)


@router.get("/dsp-figures", tags=["dsp-configs"], dependencies=[requires(Permission.REPORTS_READ)])
async def list_dsp_figures(
    query: Annotated[DspFiguresQuery, Query()], stores: StoresDep, session: SessionDep
) -> list[DspFigures]:
    return await dsp_figures(stores, session, query)


@router.post(
    "/campaigns/{id}/sends",
    status_code=201,
    tags=["launches"],
    dependencies=[requires(Permission.LAUNCHES_OPERATE)],
)
async def send_custom_campaign(
    id: UUID,
    body: CustomSend,
    stores: StoresDep,
    context: ContextDep,
    idempotency_key: Annotated[str, Header(max_length=200, pattern=r"^[ -~]+$")],
) -> LaunchDetail:
    """Launches a custom campaign to these subscribers. Repeating the call gives the same launch again."""
    launch_id = await send_custom(stores, context, id, body, idempotency_key)
    # The workflow is waiting for this transaction.
    await context.session.commit()
    return await describe_launch(stores, context.session, launch_id)


router.include_router(providers)
router.include_router(listing_router(PROVIDER_SYNCS, "provider-syncs", _READ))
router.include_router(dsps)
