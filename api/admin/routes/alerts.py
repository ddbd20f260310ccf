from uuid import UUID

from fastapi import APIRouter

from api.admin.dependencies import ContextDep, requires
from api.admin.resource_routes import listing_router, resource_router
from core.alerts.messages import ALERT_MESSAGES, AlertMessageView
from core.alerts.sending import send_test
from core.alerts.subscriptions import ALERT_SUBSCRIPTIONS
from core.auth.permissions import Permission

_READ, _WRITE = Permission.REPORTS_READ, Permission.AUTOPILOT_WRITE

subscriptions = resource_router(ALERT_SUBSCRIPTIONS, "alert-subscriptions", _READ, _WRITE)


@subscriptions.post("/{id}/test", dependencies=[requires(_WRITE)])
async def try_alert_subscription(id: UUID, context: ContextDep) -> AlertMessageView:
    """Sends one message now, with no retry. Its `status` and `problem` say what came of it."""
    return await send_test(context, id)


router = APIRouter()
router.include_router(subscriptions)
router.include_router(listing_router(ALERT_MESSAGES, "alert-messages", _READ))
