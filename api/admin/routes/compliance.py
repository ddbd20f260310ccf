from fastapi import APIRouter

from api.admin.dependencies import ContextDep, requires
from api.admin.resource_routes import resource_router
from core.auth.permissions import Permission
from core.creatives.compliance_rules import COMPLIANCE_RULES, ComplianceRuleBatch
from core.resources.value_lists import Added
from core.suppressions.resource import SUPPRESSIONS, SuppressionBatch

_WRITE = Permission.CAMPAIGNS_WRITE
_rules = resource_router(COMPLIANCE_RULES, "compliance-rules", Permission.CAMPAIGNS_READ, _WRITE)
_suppressions = resource_router(SUPPRESSIONS, "suppressions", Permission.SUBSCRIBERS_READ, _WRITE)


@_rules.post("/bulk", dependencies=[requires(_WRITE)])
async def add_compliance_rules(body: ComplianceRuleBatch, context: ContextDep) -> Added:
    """Adds all of them, or none. Creatives that break one are blocked at once."""
    return await COMPLIANCE_RULES.add_many(context, body)


@_suppressions.post("/bulk", dependencies=[requires(_WRITE)])
async def add_suppressions(body: SuppressionBatch, context: ContextDep) -> Added:
    """Adds all of them, or none."""
    return await SUPPRESSIONS.add_many(context, body)


router = APIRouter()
router.include_router(_rules)
router.include_router(_suppressions)
