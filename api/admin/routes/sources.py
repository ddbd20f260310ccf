from uuid import UUID

from api.admin.dependencies import ContextDep, SessionDep, requires
from api.admin.resource_routes import resource_router
from core.auth.permissions import Permission
from core.service.requests import StoresDep
from core.sources.installation import Installation, SourceAudience, audience_of, installation_of
from core.sources.resource import SOURCES, SourceView
from core.sources.trial_pushes import TrialPush, TrialPushCreate, describe_trial, start_trial

router = resource_router(SOURCES, "sources", Permission.SOURCES_READ, Permission.SOURCES_WRITE)
_READERS, _WRITERS = [requires(Permission.SOURCES_READ)], [requires(Permission.SOURCES_WRITE)]
_TESTERS = [requires(Permission.TRIGGERS_CREATE)]


@router.get("/{id}/installation", dependencies=_READERS)
async def get_source_installation(id: UUID, stores: StoresDep, session: SessionDep) -> Installation:
    return installation_of(stores.settings, await SOURCES.get(session, id))


@router.get("/{id}/audience", dependencies=_READERS)
async def get_source_audience(id: UUID, stores: StoresDep, session: SessionDep) -> SourceAudience:
    return await audience_of(stores, await SOURCES.get(session, id))


@router.post("/{id}/clone", status_code=201, dependencies=_WRITERS)
async def clone_source(id: UUID, context: ContextDep) -> SourceView:
    """The same settings under a public key of its own, with no subscribers."""
    return await SOURCES.clone(context, id)


@router.post("/{id}/regenerate-key", dependencies=_WRITERS)
async def regenerate_source_key(id: UUID, context: ContextDep) -> SourceView:
    """Snippets with the old public key collect nobody new. Subscribers go on receiving."""
    return await SOURCES.regenerate_key(context, id)


@router.post("/{id}/test-pushes", status_code=202, dependencies=_TESTERS)
async def send_test_push(
    id: UUID, body: TrialPushCreate, stores: StoresDep, context: ContextDep
) -> TrialPush:
    """Pushes to one subscriber, outside reports and caps."""
    return await start_trial(stores, context, id, body)


@router.get("/test-pushes/{push_id}", dependencies=_TESTERS)
async def get_test_push(push_id: str, stores: StoresDep) -> TrialPush:
    return await describe_trial(stores.redis, push_id)
