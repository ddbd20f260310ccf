"""Messages are stored with whatever caused them, so that a crash neither loses one nor makes two."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from sqlmodel import select

from core.alerts.subscriptions import Topic
from core.resources.context import Context
from core.resources.fields import RecordView
from core.resources.listing import Expression, Filters, Listing, any_of, name_of
from models.alerts import AlertMessage, AlertSubscription

Event = Literal[
    "alert.raised", "alert.cleared", "rule.acted", "rule.would_fire", "rule.blocked", "rule.unblocked", "test"
]
MessageStatus = Literal["queued", "retrying", "delivered", "dead"]

_LINES_SHOWN = 10
_MEANINGS: dict[Event, tuple[Topic, str]] = {
    "alert.raised": ("alerts", "Alert"),
    "alert.cleared": ("alerts", "Cleared"),
    "rule.acted": ("actions", "Rule acted"),
    "rule.would_fire": ("dry_runs", "Dry run"),
    "rule.blocked": ("problems", "Rule is held up"),
    "rule.unblocked": ("problems", "Rule runs again"),
}


@dataclass(frozen=True)
class News:
    """All of one kind that one check of a rule has to say, so that fifty subids make one message."""

    event: Event
    rule_id: UUID
    rule_name: str
    lines: Sequence[str]
    firings: Sequence[Mapping[str, Any]] = field(default_factory=list)


async def announce(context: Context, news: News) -> None:
    """Queues it for each subscription that wants it. Call `wake_senders` after committing."""
    topic, heading = _MEANINGS[news.event]
    link = f"{context.settings.admin_url}/automation-rules/{news.rule_id}"
    more = [f"And {len(news.lines) - _LINES_SHOWN} more."] if len(news.lines) > _LINES_SHOWN else []
    details = {"rule_id": str(news.rule_id), "rule_name": news.rule_name, "link": link}
    active = select(AlertSubscription).filter_by(status="active").with_for_update(read=True, key_share=True)
    context.session.add_all(
        AlertMessage(
            subscription_id=subscription.id,
            event=news.event,
            title=f"{heading}: {news.rule_name}",
            text="\n\n".join([*news.lines[:_LINES_SHOWN], *more, link]),
            details={**details, "firings": list(news.firings)},
        )
        for subscription in (await context.session.exec(active)).all()
        if topic in subscription.topics
        and (not subscription.rule_ids or str(news.rule_id) in subscription.rule_ids)
    )


class AlertMessageView(RecordView):
    subscription_id: UUID
    subscription_name: str
    event: Event
    title: str
    text: str
    status: MessageStatus
    problem: str
    attempt_count: int
    next_attempt_at: datetime | None


class AlertMessageFilters(Filters):
    subscription_id: list[UUID] = any_of()
    event: list[Event] = any_of()
    status: list[MessageStatus] = any_of()


class AlertMessages(Listing[AlertMessageView]):
    noun = "alert message"
    model = AlertMessage
    view = AlertMessageView
    filters = AlertMessageFilters
    searched = ("title", "text", "problem")

    def computed(self) -> Mapping[str, Expression]:
        return {"subscription_name": name_of(AlertSubscription, AlertMessage.subscription_id)}


ALERT_MESSAGES = AlertMessages()
