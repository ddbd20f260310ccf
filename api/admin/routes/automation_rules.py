from uuid import UUID

from fastapi import APIRouter

from api.admin.dependencies import ContextDep, SessionDep, requires
from api.admin.resource_routes import listing_router, resource_router
from core.auth.permissions import Permission
from core.autopilot import previewing
from core.autopilot.acting import undo_firing
from core.autopilot.checking import check_now
from core.autopilot.definition import Definition
from core.autopilot.firings import RULE_FIRINGS, RuleFiringView
from core.autopilot.measures import MEASURES, Measure
from core.autopilot.previewing import Backtest, RuleStandings
from core.autopilot.rules import AUTOMATION_RULES, AutomationRuleView
from core.service.requests import StoresDep
from models.base import utc_now

_READ, _WRITE = Permission.REPORTS_READ, Permission.AUTOPILOT_WRITE
_READERS, _WRITERS = [requires(_READ)], [requires(_WRITE)]

router = APIRouter()
rules = resource_router(AUTOMATION_RULES, "automation-rules", _READ, _WRITE)
firings = listing_router(RULE_FIRINGS, "rule-firings", _READ)


@router.get("/rule-metrics", tags=["automation-rules"], dependencies=_READERS)
async def list_rule_metrics() -> dict[str, Measure]:
    return MEASURES


@rules.post("/backtest", dependencies=_WRITERS)
async def backtest_draft_rule(body: Definition, stores: StoresDep, session: SessionDep) -> Backtest:
    """Of a rule that need not be saved."""
    return await previewing.backtest(stores, session, body, utc_now())


@rules.get("/{id}/backtest", dependencies=_READERS)
async def backtest_rule(id: UUID, stores: StoresDep, session: SessionDep) -> Backtest:
    """What it would have done over the last 7 days."""
    return await previewing.backtest_saved(stores, session, id)


@rules.get("/{id}/standings", dependencies=_READERS)
async def get_rule_standings(id: UUID, stores: StoresDep, session: SessionDep) -> RuleStandings:
    """Each subject's figures now, and what a check would make of them."""
    return await previewing.standings(stores, session, id)


@rules.post("/{id}/check", dependencies=_WRITERS)
async def check_rule_now(id: UUID, stores: StoresDep) -> AutomationRuleView:
    """Answers once the check is over. An active rule acts."""
    return await check_now(stores, id)


@firings.post("/{id}/undo", dependencies=_WRITERS)
async def undo_rule_firing(id: UUID, context: ContextDep) -> RuleFiringView:
    """Answers 409 if somebody has changed the same thing since."""
    return await undo_firing(context, id)


router.include_router(rules)
router.include_router(firings)
