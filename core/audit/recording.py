from collections.abc import Mapping
from typing import Any
from uuid import UUID

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from core.resources.context import Context
from models.audit import AuditEntry

State = BaseModel | Mapping[str, Any] | None


def record_audit(
    context: Context,
    action: str,
    resource_type: str,
    resource_id: UUID | str | None = None,
    resource_name: str = "",
    *,
    before: State = None,
    after: State = None,
) -> None:
    """Add an entry to the transaction. Given both states, it keeps the fields that differ.

    Pass what the API would show, never a table row: rows can hold secrets.
    """
    old, new = to_jsonable_python(before), to_jsonable_python(after)
    if old and new:
        changed = [name for name in old | new if old.get(name) != new.get(name) and name != "updated_at"]
        old, new = ({name: state.get(name) for name in changed} for state in (old, new))
    context.session.add(
        AuditEntry(
            actor_id=context.actor.user_id,
            actor_email=context.actor.email,
            actor_address=context.actor.address,
            action=action,
            resource_type=resource_type,
            resource_id=str(resource_id) if resource_id else None,
            resource_name=resource_name,
            before=old,
            after=new,
        )
    )
