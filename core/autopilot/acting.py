"""Making and taking back a rule's change, through the same resources that an operator uses."""

from typing import Any
from uuid import UUID

from sqlmodel import col, select

from core.audit.recording import record_audit
from core.autopilot.deciding import Change
from core.autopilot.firings import RULE_FIRINGS, RuleFiringView, end_firing
from core.blocklists import placements
from core.campaigns.creatives import CREATIVES
from core.campaigns.resource import CAMPAIGNS
from core.errors import Conflict
from core.resources.context import Context
from core.resources.resource import Resource
from core.sources.resource import SOURCES
from models.audit import AuditEntry
from models.autopilot import RuleFiring
from models.base import utc_now

# Held while firings are made or undone, so that each sees all that came before it.
TURN = "firing rules"

_DONE, _UNDONE = "change_by_rule", "undo_rule"
_RESOURCES: dict[str, Resource[Any, Any]] = {
    "source": SOURCES,
    "subid": SOURCES,
    "campaign": CAMPAIGNS,
    "creative": CREATIVES,
}


async def carry_out(context: Context, firing: RuleFiring, change: Change) -> bool:
    """False if somebody has changed the subject since it was judged."""
    record = await _lock_subject(context, firing)
    if change.field == "blocklist":
        reason = f"Rule: {firing.rule_name}"[:200]
        return bool(await placements.block(context, record.id, [firing.subid], reason=reason))
    return await _swap(context, firing, record, change, _DONE)


async def undo_firing(context: Context, id: UUID) -> RuleFiringView:
    await context.take_turn(TURN)
    firing = await context.session.get(RuleFiring, id)
    if firing is None:
        raise RULE_FIRINGS.not_found(id)
    if firing.status == "undone":
        return await RULE_FIRINGS.get(context.session, id)
    if firing.status not in ("applied", "overridden"):
        raise Conflict("This firing changed nothing, so there is nothing to undo.", code="nothing_to_undo")
    change = Change.model_validate(firing.change)
    record = await _lock_subject(context, firing)
    if editor := await _later_editor(context, firing, change):
        message = f"{editor} has changed “{firing.subject_name}” since, and that change stands."
        raise Conflict(message, code="changed_since")
    if change.field == "blocklist":
        undone = bool(await placements.unblock(context, record.id, [firing.subid]))
    else:
        back = Change(field=change.field, before=change.after, after=change.before)
        undone = await _swap(context, firing, record, back, _UNDONE)
    if not undone:
        message = f"A later firing has changed “{firing.subject_name}”. Undo that one first."
        raise Conflict(message, code="changed_since")
    end_firing(firing, "undone", utc_now())
    details = {"firing_id": id, "subject": firing.subject_name}
    record_audit(context, "undo", "automation_rule", firing.rule_id, firing.rule_name, after=details)
    return await RULE_FIRINGS.get(context.session, id)


async def _lock_subject(context: Context, firing: RuleFiring) -> Any:
    assert firing.subject_id, "only an alert can be about the whole account"
    [record] = await _RESOURCES[firing.level].lock(context, [firing.subject_id])
    return record


async def _swap(context: Context, firing: RuleFiring, record: Any, change: Change, action: str) -> bool:
    values: dict[str, Any]
    if change.field == "status":
        present, values = record.status, {"status": change.after}
    else:
        present, values = record.caps.get(change.field), {"caps": record.caps | {change.field: change.after}}
    if present == change.before:
        await _RESOURCES[firing.level].change(context, record, values, action)
    return bool(present == change.before)


async def _later_editor(context: Context, firing: RuleFiring, change: Change) -> str | None:
    """From the audit log, since a value that was changed and changed back looks untouched."""
    later = select(AuditEntry).where(
        AuditEntry.resource_id == str(firing.subject_id),
        AuditEntry.created_at > firing.created_at,
        col(AuditEntry.action).not_in([_DONE, _UNDONE]),
    )

    def value_in(state: dict[str, Any]) -> object:
        if change.field == "blocklist":
            return isinstance(listed := state.get("subid"), list) and firing.subid in listed
        return (state if change.field == "status" else state.get("caps") or {}).get(change.field)

    for entry in await context.session.exec(later.order_by(col(AuditEntry.created_at).desc())):
        if value_in(entry.before or {}) != value_in(entry.after or {}):
            return entry.actor_email or "The system"
    return None
