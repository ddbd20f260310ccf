"""Where alerts go. No answer, export or audit entry holds a bot token, a signing key or a webhook's path."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit
from uuid import UUID

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints
from sqlmodel import col, select

from core.alerts.signing import key_bytes
from core.errors import Invalid
from core.postbacks.credentials import seal_secret
from core.resources.context import Context
from core.resources.fields import Email, Input, Line, Name, RecordView, patch_of
from core.resources.listing import Expression, Filters, any_of, count_of, table_of
from core.resources.references import require_existing
from core.resources.resource import Resource
from core.resources.urls import WebUrl
from models.alerts import WAITING_STATUSES, AlertMessage, AlertSubscription
from models.autopilot import AutomationRule

Channel = Literal["telegram", "email", "webhook"]
Topic = Literal["alerts", "actions", "problems", "dry_runs"]
SubscriptionStatus = Literal["active", "paused"]

_SEALED = ("url", "bot_token", "signing_key")
_NEEDED = {"telegram": ("bot_token", "chat_id"), "email": ("email",), "webhook": ("url", "signing_key")}


def _bot_token(text: str) -> str:
    if not re.fullmatch(r"[0-9]+:[A-Za-z0-9_-]+", text):
        raise ValueError("Paste the token as BotFather gave it: digits, a colon, then letters and digits.")
    return text


def _chat_id(text: str) -> str:
    if not re.fullmatch(r"-?[0-9]{1,20}|@\w{4,32}", text, re.ASCII):
        raise ValueError("Use the chat's number, such as -1001234567890, or a channel's @name.")
    return text


def _signing_key(text: str) -> str:
    key_bytes(text)
    return text


ChatId = Annotated[
    Line, BeforeValidator(lambda it: str(it) if isinstance(it, int) else it), AfterValidator(_chat_id)
]
SigningKey = Annotated[Line, StringConstraints(min_length=16), AfterValidator(_signing_key)]


class AlertSubscriptionCreate(Input):
    name: Name
    channel: Channel
    status: SubscriptionStatus = "active"
    topics: list[Topic] = Field(["alerts", "actions", "problems"], min_length=1, max_length=4)
    rule_ids: list[UUID] = Field([], max_length=200, description="Empty is every rule.")
    email: Email | None = None
    bot_token: Annotated[Line, AfterValidator(_bot_token)] | None = None
    chat_id: ChatId | None = None
    url: WebUrl | None = None
    signing_key: SigningKey | None = Field(None, description="`whsec_` and base64, or any other text.")


class AlertSubscriptionView(RecordView):
    name: str
    channel: Channel
    status: SubscriptionStatus
    topics: list[Topic]
    rule_ids: list[UUID]
    email: str | None
    chat_id: str | None
    host: str | None = Field(description="Of the webhook's URL.")
    secret_revision: int = Field(description="Rises each time that the token, key or URL changes.")
    waiting_count: int
    problem: str | None = Field(description="Why its latest attempt failed, if it did.")


class AlertSubscriptionFilters(Filters):
    status: list[SubscriptionStatus] = any_of()
    channel: list[Channel] = any_of()


class AlertSubscriptions(Resource[AlertSubscription, AlertSubscriptionView]):
    noun = "alert subscription"
    model = AlertSubscription
    view = AlertSubscriptionView
    filters = AlertSubscriptionFilters
    searched = ("name", "email", "chat_id", "host")
    create_input = AlertSubscriptionCreate
    update_input = patch_of(AlertSubscriptionCreate, without=["channel"])
    deletable = True

    def computed(self) -> Mapping[str, Expression]:
        own = col(AlertMessage.subscription_id) == AlertSubscription.id
        tried = select(AlertMessage.problem).where(own, AlertMessage.attempt_count > 0)
        return {
            "waiting_count": count_of(AlertMessage, own, col(AlertMessage.status).in_(WAITING_STATUSES)),
            "problem": tried.order_by(col(AlertMessage.created_at).desc()).limit(1).scalar_subquery(),
        }

    async def build(self, context: Context, values: dict[str, Any]) -> AlertSubscription:
        return AlertSubscription(**_as_columns(context, values))

    async def change(
        self, context: Context, record: AlertSubscription, values: Mapping[str, Any], action: str = "update"
    ) -> AlertSubscriptionView:
        return await super().change(context, record, _as_columns(context, values), action)

    async def check(self, context: Context, record: AlertSubscription, previous: Mapping[str, Any]) -> None:
        for channel, fields in _NEEDED.items():
            for field in fields:
                given = getattr(record, f"sealed_{field}" if field in _SEALED else field)
                if channel == record.channel and not given:
                    raise Invalid(f"The {channel} channel needs this.", field=field)
                if channel != record.channel and given:
                    raise Invalid(f"Only the {channel} channel takes this.", field=field)
        if "rule_ids" in previous:
            added = set(record.rule_ids) - set(previous["rule_ids"] or ())
            await require_existing(context.session, table_of(AutomationRule), [*map(UUID, added)], "rule_ids")
        if any(previous.get(f"sealed_{field}") for field in _SEALED):
            record.secret_revision += 1


def _as_columns(context: Context, values: Mapping[str, Any]) -> dict[str, Any]:
    columns = dict(values)
    if columns.get("url"):
        columns["host"] = urlsplit(columns["url"]).netloc
    for name in columns.keys() & _SEALED:
        secret = columns.pop(name)
        columns[f"sealed_{name}"] = secret and seal_secret(context.settings, secret)
    return columns


ALERT_SUBSCRIPTIONS = AlertSubscriptions()
