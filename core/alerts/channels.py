"""One attempt to hand a message to Telegram, a mail server or a webhook."""

import json
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from pydantic import BaseModel, ValidationError

from core.alerts.signing import signed_headers
from core.errors import Unavailable
from core.mail import send_mail
from core.outgoing.calling import ANSWER_SECONDS, Verdict, verdict_of_failure, verdict_of_reply
from core.postbacks.credentials import open_secret
from core.security.guarded_client import GuardedClient, Reply, RequestFailed
from core.settings import Settings
from models.alerts import AlertMessage, AlertSubscription

_ANSWER_BYTES = 64 * 1024
_LONGEST_WAIT_SECONDS = 3600
# Telegram takes 4,096 characters. Counting UTF-16 units is safe whichever way it counts them.
_TELEGRAM_UNITS = 4096
# Telegram asks for at most a message a second in a chat, and twenty a minute in a group.
_CHAT_GAP_SECONDS, _GROUP_GAP_SECONDS = 1, 3


@dataclass(frozen=True)
class Outcome:
    verdict: Verdict
    problem: str = ""
    retry_after: int = 0
    # The chat's new id, when its group has become a supergroup.
    moved_to: str = ""


class _Advice(BaseModel):
    retry_after: int = 0
    migrate_to_chat_id: int | None = None


class _TelegramAnswer(BaseModel):
    ok: bool
    description: str = ""
    parameters: _Advice = _Advice()


async def hand_over(settings: Settings, subscription: AlertSubscription, message: AlertMessage) -> Outcome:
    try:
        if subscription.channel == "telegram":
            return await _tell_telegram(settings, subscription, message)
        if subscription.channel == "webhook":
            return await _call_webhook(settings, subscription, message)
        # A line separator in a name would be refused as a second header.
        await send_mail(settings, str(subscription.email), " ".join(message.title.split()), message.text)
    except RequestFailed as failure:
        return Outcome(verdict_of_failure(failure), str(failure))
    except Unavailable as failure:
        return Outcome("unavailable", failure.message)
    return Outcome("accepted")


def gap_seconds(subscription: AlertSubscription) -> int:
    """The least time between two of its messages."""
    if not subscription.chat_id:
        return 0
    return _CHAT_GAP_SECONDS if subscription.chat_id.isdecimal() else _GROUP_GAP_SECONDS


def fit_for_telegram(text: str) -> str:
    units = text.encode("utf-16-le")
    if len(units) <= 2 * _TELEGRAM_UNITS:
        return text
    return units[: 2 * (_TELEGRAM_UNITS - 1)].decode("utf-16-le", "ignore") + "…"


async def _tell_telegram(
    settings: Settings, subscription: AlertSubscription, message: AlertMessage
) -> Outcome:
    token = open_secret(settings, str(subscription.sealed_bot_token))
    url = f"{settings.telegram_api_url.rstrip('/')}/bot{token}/sendMessage"

    async def send(chat_id: str | None) -> Outcome:
        # With no `parse_mode`, nothing in a name is read as markup.
        body = {
            "chat_id": chat_id,
            "text": fit_for_telegram(f"{message.title}\n\n{message.text}"),
            "link_preview_options": {"is_disabled": True},
        }
        return _read_telegram(await _post(settings, url, _encode(body), {}), token)

    outcome = await send(subscription.chat_id)
    return replace(await send(outcome.moved_to), moved_to=outcome.moved_to) if outcome.moved_to else outcome


def _read_telegram(reply: Reply, token: str) -> Outcome:
    try:
        answer = _TelegramAnswer.model_validate_json(reply.body)
    except ValidationError:
        return Outcome("unavailable", f"It answered {reply.status}, but not as Telegram does.")
    if answer.ok:
        return Outcome("accepted")
    said = "".join(filter(str.isprintable, answer.description.replace(token.partition(":")[2], "…")))
    return Outcome(
        "unavailable" if reply.status == 429 or reply.status >= 500 else "refused",
        f"Telegram answered {reply.status}: {said[:200]}",
        min(answer.parameters.retry_after, _LONGEST_WAIT_SECONDS),
        str(answer.parameters.migrate_to_chat_id or ""),
    )


async def _call_webhook(
    settings: Settings, subscription: AlertSubscription, message: AlertMessage
) -> Outcome:
    body = _encode(
        {
            "type": message.event,
            "timestamp": message.created_at.isoformat(),
            "text": f"{message.title}\n\n{message.text}",
            "data": message.details,
        }
    )
    key, url = (
        open_secret(settings, str(it)) for it in (subscription.sealed_signing_key, subscription.sealed_url)
    )
    reply = await _post(settings, url, body, signed_headers(key, str(message.id), int(time.time()), body))
    verdict, retry_after = verdict_of_reply(reply)
    # The answer's body is not kept, since it may echo the URL.
    problem = "" if verdict == "accepted" else f"It answered {reply.status}."
    return Outcome(verdict, problem, min(retry_after, _LONGEST_WAIT_SECONDS))


def _encode(body: Mapping[str, Any]) -> bytes:
    return json.dumps(body, separators=(",", ":")).encode()


async def _post(settings: Settings, url: str, body: bytes, headers: Mapping[str, str]) -> Reply:
    return await GuardedClient(settings).request(
        "POST",
        url,
        seconds=ANSWER_SECONDS,
        max_bytes=_ANSWER_BYTES,
        headers={"Content-Type": "application/json", **headers},
        body=body,
        follow_redirects=False,
    )
