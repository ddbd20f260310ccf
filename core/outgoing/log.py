"""The log of postbacks, and sending some of them again."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from pydantic import Field
from sqlalchemy import ColumnElement, exists, update
from sqlalchemy.orm import aliased
from sqlmodel import col, select
from sqlmodel.ext.asyncio.session import AsyncSession

from core.audit.recording import record_audit
from core.errors import Conflict
from core.outgoing.calling import Call
from core.outgoing.rules import OUTGOING_RULES
from core.resources.context import Context
from core.resources.fields import Input, RecordView, View
from core.resources.listing import Expression, Filters, Listing, any_of, name_of
from models.base import utc_now
from models.conversions import Status
from models.outgoing import OutgoingPostback, OutgoingRule, PostbackStatus

Event = Literal["subscribed", Status]


class OutgoingPostbackView(RecordView):
    rule_id: UUID
    rule_name: str
    thread_id: UUID = Field(description="Its retries run in `outgoing-postback-<thread_id>`.")
    event: Event
    subscriber_id: UUID | None = Field(description="Null once the subscriber is erased.")
    conversion_id: UUID | None
    traffic_click_id: str = Field(description="Known from the first attempt on.")
    status: PostbackStatus
    reason: str
    attempt_count: int
    next_attempt_at: datetime | None


class OutgoingPostbackFilters(Filters):
    status: list[PostbackStatus] = any_of()
    event: list[Event] = any_of()
    rule_id: list[UUID] = any_of()
    subscriber_id: list[UUID] = any_of()
    conversion_id: list[UUID] = any_of()


class OutgoingPostbacks(Listing[OutgoingPostbackView]):
    noun = "outgoing postback"
    model = OutgoingPostback
    view = OutgoingPostbackView
    filters = OutgoingPostbackFilters
    searched = ("traffic_click_id", "reason")

    def computed(self) -> Mapping[str, Expression]:
        return {"rule_name": name_of(OutgoingRule, OutgoingPostback.rule_id)}

    async def attempts(self, session: AsyncSession, id: UUID) -> list[Call]:
        postback = await session.get(OutgoingPostback, id)
        if postback is None:
            raise self.not_found(id)
        return [Call.model_validate(call) for call in postback.attempts]


OUTGOING_POSTBACKS = OutgoingPostbacks()


class ResendRequest(Input):
    ids: list[UUID] = Field(min_length=1, max_length=500)


class Resent(View):
    count: int


async def resend(context: Context, request: ResendRequest) -> Resent:
    chosen = col(OutgoingPostback.id).in_(request.ids)
    return await _queue_again(context, chosen, ("dead", "retrying", "delivered"))


async def resend_dead(context: Context, rule_id: UUID) -> Resent:
    await OUTGOING_RULES.get(context.session, rule_id)
    return await _queue_again(context, col(OutgoingPostback.rule_id) == rule_id, ("dead",))


async def _queue_again(context: Context, chosen: ColumnElement[Any], statuses: tuple[str, ...]) -> Resent:
    later, now = aliased(OutgoingPostback), utc_now()
    outdated = exists().where(
        col(later.thread_id) == OutgoingPostback.thread_id, col(later.version) > OutgoingPostback.version
    )
    active_rules = select(OutgoingRule.id).filter_by(status="active")
    eligible = update(OutgoingPostback).where(
        chosen,
        col(OutgoingPostback.status).in_(statuses),
        col(OutgoingPostback.subscriber_id).is_not(None),
        col(OutgoingPostback.rule_id).in_(active_rules),
        # One that is still retrying holds the later ones back, so it cannot arrive after them.
        ~outdated | (col(OutgoingPostback.status) == "retrying"),
    )
    again = eligible.values(status="queued", reason="", failures=0, next_attempt_at=now, wake_at=now)
    connection = await context.session.connection()
    rule_ids = (await connection.scalars(again.returning(col(OutgoingPostback.rule_id)))).all()
    if not rule_ids:
        message = (
            "Nothing was resent. A postback is left out while it is being sent or its rule is paused, "
            "once its conversion has changed again, and once its subscriber is erased."
        )
        raise Conflict(message, code="nothing_to_resend")
    for rule in await context.session.exec(
        select(OutgoingRule).where(col(OutgoingRule.id).in_(set(rule_ids)))
    ):
        count = {"postbacks": rule_ids.count(rule.id)}
        record_audit(context, "resend", "outgoing_rule", rule.id, rule.name, after=count)
    return Resent(count=len(rule_ids))
