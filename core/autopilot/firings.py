"""The record of what rules did, and what it means for their next check."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Literal
from uuid import UUID

from pydantic import Field
from sqlalchemy import func
from sqlmodel import col, select
from sqlmodel.ext.asyncio.session import AsyncSession

from core.autopilot.deciding import Change, Figure, Key, Past
from core.autopilot.definition import ActionType, Definition
from core.autopilot.measures import Level
from core.resources.fields import RecordView
from core.resources.listing import Filters, Listing, any_of
from models.autopilot import RuleFiring

FiringStatus = Literal["dry_run", "applied", "undone", "overridden", "open", "cleared"]


class RuleFiringView(RecordView):
    rule_id: UUID | None = Field(description="Null once the rule is deleted.")
    rule_name: str
    level: Level
    subject_id: UUID | None = Field(description="For a subid, its source. Null for the whole account.")
    subid: str
    subject_name: str
    action: ActionType
    status: FiringStatus = Field(description="`overridden` was reversed by hand. An alert is `open`.")
    summary: str
    change: Change | None
    figures: list[Figure]
    ended_at: datetime | None = Field(description="When it cleared, or was undone or overridden.")
    held_until: datetime | None = Field(description="Until then, no rule takes this action on the subject.")


class RuleFiringFilters(Filters):
    rule_id: list[UUID] = any_of()
    subject_id: list[UUID] = any_of()
    action: list[ActionType] = any_of()
    status: list[FiringStatus] = any_of()


class RuleFirings(Listing[RuleFiringView]):
    noun = "rule firing"
    model = RuleFiring
    view = RuleFiringView
    filters = RuleFiringFilters
    searched = ("rule_name", "subject_name", "summary")


RULE_FIRINGS = RuleFirings()


def key_of(firing: RuleFiring) -> Key:
    return Key(firing.subject_id, firing.subid)


def end_firing(firing: RuleFiring, status: FiringStatus, now: datetime) -> None:
    firing.ended_at = now
    if firing.status != "dry_run":
        firing.status = status
    if status in ("undone", "overridden"):
        firing.held_until = now + timedelta(seconds=firing.hold_seconds)


async def standing_firings(session: AsyncSession, rule_id: UUID) -> dict[Key, RuleFiring]:
    unended = select(RuleFiring).filter_by(rule_id=rule_id, ended_at=None)
    found = await session.exec(unended.where(col(RuleFiring.status).in_(("open", "dry_run"))))
    return {key_of(firing): firing for firing in found}


async def stops_in_force(session: AsyncSession, rule: Definition) -> Sequence[RuleFiring]:
    """The pauses or blocks, by any rule, that this rule could make again."""
    if rule.action.type not in ("pause", "block_subid"):
        return []
    alike = select(RuleFiring).filter_by(level=rule.level, action=rule.action.type, status="applied")
    return (await session.exec(alike)).all()


async def read_pasts(
    session: AsyncSession, rule_id: UUID | None, rule: Definition, dry: bool, now: datetime
) -> Mapping[Key, Past]:
    """A dry run's firings put no cooldown on real ones."""
    subject = (col(RuleFiring.subject_id), col(RuleFiring.subid))
    alike = {"level": rule.level, "action": rule.action.type}
    holds = select(*subject, func.max(RuleFiring.held_until)).filter_by(**alike).group_by(*subject)
    pasts = {
        Key(id, subid): Past(held_until=until)
        for id, subid, until in await session.exec(holds.where(col(RuleFiring.held_until) > now))
    }
    if rule_id is None:
        return pasts
    recent = select(*subject, func.max(RuleFiring.created_at)).filter_by(rule_id=rule_id, **alike)
    recent = recent.where(
        RuleFiring.created_at > now - timedelta(seconds=rule.cooldown_seconds),
        (col(RuleFiring.status) == "dry_run") == dry,
    )
    for id, subid, at in await session.exec(recent.group_by(*subject)):
        pasts[Key(id, subid)] = replace(pasts.get(Key(id, subid), Past()), last_fired=at)
    for key in await standing_firings(session, rule_id):
        pasts[key] = replace(pasts.get(key, Past()), standing=True)
    return pasts
