"""Trying a rule's URL with made-up values. It stays out of the log, and is not retried."""

from uuid import UUID, uuid4

from pydantic import Field

from core.audit.recording import record_audit
from core.outgoing.calling import Call, call_receiver
from core.outgoing.macros import MACROS_OF_TRIGGER, SAMPLE_FACTS
from core.outgoing.rules import OUTGOING_RULES
from core.resources.context import Context
from core.resources.fields import Input, Text
from core.system.settings import read_settings
from models.base import utc_now
from models.outgoing import OutgoingRule


class TrialRequest(Input):
    traffic_click_id: Text = Field("test", description="One that the receiver knows, if it checks.")


async def try_rule(context: Context, id: UUID, request: TrialRequest) -> Call:
    rule = await context.session.get(OutgoingRule, id)
    if rule is None:
        raise OUTGOING_RULES.not_found(id)
    values = dict.fromkeys(MACROS_OF_TRIGGER[rule.trigger], "test") | SAMPLE_FACTS
    values |= {
        "traffic_click_id": request.traffic_click_id,
        "postback_id": str(uuid4()),
        "timestamp": str(int(utc_now().timestamp())),
        "status": rule.statuses.get("approved") or next(iter(rule.statuses.values()), ""),
        "currency": (await read_settings(context.session)).reporting_currency,
    }
    record_audit(context, "test", "outgoing_rule", id, rule.name)
    return await call_receiver(context.settings, rule, values)
