from uuid import UUID

from fastapi import APIRouter

from api.admin.dependencies import CallerDep, ContextDep, SessionDep, requires
from api.admin.resource_routes import listing_router, resource_router
from core.auth.permissions import Permission
from core.outgoing import log, trial
from core.outgoing.calling import Call
from core.outgoing.log import OUTGOING_POSTBACKS, ResendRequest, Resent
from core.outgoing.rules import OUTGOING_RULES, OutgoingRuleDetail

_READ, _WRITE = Permission.OUTGOING_READ, Permission.OUTGOING_WRITE
_WRITERS = [requires(_WRITE)]

rules = resource_router(OUTGOING_RULES, "outgoing-rules", _READ, _WRITE, own_get=True)
# Its rows name subscribers and their click ids.
postbacks = listing_router(OUTGOING_POSTBACKS, "outgoing-postbacks", Permission.SUBSCRIBERS_READ)


@rules.get("/{id}", dependencies=[requires(_READ)])
async def get_outgoing_rule(id: UUID, caller: CallerDep, session: SessionDep) -> OutgoingRuleDetail:
    return await OUTGOING_RULES.detail(session, id, with_url=_WRITE in caller.user.permissions)


@rules.post("/{id}/test", dependencies=_WRITERS)
async def try_outgoing_rule(id: UUID, body: trial.TrialRequest, context: ContextDep) -> Call:
    """Calls the rule's URL once, with made-up values."""
    return await trial.try_rule(context, id, body)


@rules.post("/{id}/resend-dead", dependencies=_WRITERS)
async def resend_dead_postbacks(id: UUID, context: ContextDep) -> Resent:
    return await log.resend_dead(context, id)


@postbacks.get("/{id}/attempts", dependencies=_WRITERS)
async def list_outgoing_attempts(id: UUID, session: SessionDep) -> list[Call]:
    """The latest 50, oldest first. They show the URL, so they are for those who may edit it."""
    return await OUTGOING_POSTBACKS.attempts(session, id)


@postbacks.post("/resend", dependencies=_WRITERS)
async def resend_outgoing_postbacks(body: ResendRequest, context: ContextDep) -> Resent:
    """Sends them to their rules' present URLs. Answers 409 if none of them can be sent."""
    return await log.resend(context, body)


router = APIRouter()
router.include_router(rules)
router.include_router(postbacks)
