from uuid import UUID

from fastapi import APIRouter, Request

from api.admin.csv_response import CsvResponse, csv_response
from api.admin.dependencies import CallerDep, ContextDep, SessionDep, requires
from api.admin.resource_routes import resource_router
from api.admin.uploads import FORM_BYTES, form_description, uploaded
from core.auth.permissions import Permission
from core.conversions.statement_files import MAX_FILE_BYTES, StatementOptions
from core.conversions.statements import (
    MAX_FINDINGS_SHOWN,
    Finding,
    StatementCheck,
    check_statement,
    finding_batches,
)
from core.postbacks import trying
from core.postbacks.configs import POSTBACK_CONFIGS, PostbackConfigCreate, PostbackConfigView
from core.postbacks.inspecting import Inspection
from core.postbacks.installation import PostbackConfigDetail, describe_config
from core.postbacks.intake import Intake
from core.postbacks.presets import PRESETS, Preset, PresetName
from core.service.requests import StoresDep

BODY_LIMITS = {"/api/v1/statement-checks": MAX_FILE_BYTES + FORM_BYTES}

_READ, _WRITE = Permission.POSTBACKS_READ, Permission.POSTBACKS_WRITE
_READERS, _WRITERS = [requires(_READ)], [requires(_WRITE)]
_STATEMENT_FORM = form_description(StatementOptions)

router = APIRouter()
_configs = resource_router(POSTBACK_CONFIGS, "postback-configs", _READ, _WRITE, own_get=True, own_create=True)
_checks = APIRouter(prefix="/statement-checks", tags=["postbacks"], dependencies=_READERS)


@router.get("/postback-presets", tags=["postback-configs"], dependencies=_READERS)
async def list_postback_presets() -> dict[PresetName, Preset]:
    return PRESETS


@_configs.post("", status_code=201, dependencies=_WRITERS)
async def create_postback_config(
    body: PostbackConfigCreate, stores: StoresDep, context: ContextDep
) -> PostbackConfigDetail:
    config = await POSTBACK_CONFIGS.create(context, body)
    await context.session.commit()
    await Intake(stores).remember(config.id)
    return await describe_config(stores.settings, context.session, config.id)


@_configs.get("/{id}", dependencies=_READERS)
async def get_postback_config(
    id: UUID, caller: CallerDep, stores: StoresDep, session: SessionDep
) -> PostbackConfigDetail:
    may_edit = _WRITE in caller.user.permissions
    return await describe_config(stores.settings, session, id, with_token=may_edit)


@_configs.post("/{id}/regenerate-token", dependencies=_WRITERS)
async def regenerate_postback_token(id: UUID, context: ContextDep) -> PostbackConfigDetail:
    """The old URL is refused from now on."""
    await POSTBACK_CONFIGS.regenerate_token(context, id)
    return await describe_config(context.settings, context.session, id)


@_configs.put("/{id}/campaigns/{campaign_id}", dependencies=_WRITERS)
async def bind_postback_config(id: UUID, campaign_id: UUID, context: ContextDep) -> PostbackConfigView:
    return await POSTBACK_CONFIGS.bind(context, id, campaign_id, True)


@_configs.delete("/{id}/campaigns/{campaign_id}", dependencies=_WRITERS)
async def unbind_postback_config(id: UUID, campaign_id: UUID, context: ContextDep) -> PostbackConfigView:
    return await POSTBACK_CONFIGS.bind(context, id, campaign_id, False)


@_configs.post("/{id}/preview", dependencies=_READERS)
async def preview_postback(
    id: UUID, body: trying.PreviewRequest, stores: StoresDep, session: SessionDep
) -> Inspection:
    """How a request would be read, by the saved mapping or by another. Nothing is stored."""
    return await trying.preview(stores, session, id, body)


@_configs.post("/{id}/test-postbacks", status_code=202, dependencies=_WRITERS)
async def send_test_postback(
    id: UUID, body: trying.TrialRequest, stores: StoresDep, session: SessionDep
) -> trying.TrialReceipt:
    """It appears in the Inbox and in no report."""
    return await trying.send_test(stores, session, id, body)


async def _check(config_id: UUID, request: Request, stores: StoresDep, session: SessionDep) -> StatementCheck:
    async with uploaded(request, StatementOptions, MAX_FILE_BYTES) as (options, _, file):
        return await check_statement(stores, session, config_id, options, file)


@_checks.post("/{config_id}", openapi_extra=_STATEMENT_FORM)
async def run_statement_check(
    config_id: UUID, request: Request, stores: StoresDep, session: SessionDep
) -> StatementCheck:
    """Compares a network's CSV with the config's conversions, and lists the first 1,000 findings."""
    check = await _check(config_id, request, stores, session)
    return check.model_copy(update={"findings": check.findings[:MAX_FINDINGS_SHOWN]})


@_checks.post("/{config_id}/export", response_class=CsvResponse, openapi_extra=_STATEMENT_FORM)
async def export_statement_check(
    config_id: UUID, request: Request, stores: StoresDep, session: SessionDep
) -> CsvResponse:
    """Every finding, as CSV."""
    check = await _check(config_id, request, stores, session)
    return await csv_response("statement-check", list(Finding.model_fields), finding_batches(check))


router.include_router(_configs)
router.include_router(_checks)
