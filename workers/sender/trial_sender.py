"""Sends operators' test pushes, with the signer, encryption and transport of a launch."""

import asyncio
import time
from functools import partial

import msgspec
from cryptography.exceptions import InvalidTag

from core.delivery.answers import judge_answer
from core.delivery.catalog import Catalog
from core.sources import trial_pushes
from core.sources.trial_pushes import TrialTask
from core.stores import Stores, topics
from core.stores.consuming import decode_or_bury, reading
from core.stores.outages import outlast_outages
from core.webpush.encryption import encrypt, encrypt_with_fresh_key
from core.webpush.endpoints import service_of
from core.webpush.vapid import VapidSigner
from workers.sender.transport import Answer, Options, Transport, push_headers

_DECODER = msgspec.json.Decoder(TrialTask)
_MEANINGS = {
    "gone": "It no longer knows this subscription.",
    "unauthorized": "It does not accept the VAPID key, or this server's clock is wrong.",
    "throttled": "It asks us to slow down.",
    "service_error": "It has trouble of its own.",
    "rejected": "It refuses the request.",
}


class TrialSender:
    def __init__(self, stores: Stores) -> None:
        self._stores, self._settings = stores, stores.settings
        self._catalog, self._signer = Catalog(stores), VapidSigner(stores.settings)

    async def run(self) -> None:
        """The claim in Redis, not the offset, keeps a push from going twice."""
        async with (
            asyncio.TaskGroup() as group,
            reading(
                self._stores, topics.TEST_SENDERS, topics.TEST_PUSHES, partial(asyncio.sleep, 0)
            ) as reader,
        ):
            while True:
                records = await reader.read(20)
                for task in await decode_or_bury(self._stores, records, _DECODER):
                    group.create_task(self._send(task))
                for record in records:
                    reader.finish(record)
                await reader.commit()

    async def _send(self, task: TrialTask) -> None:
        redis = self._stores.redis
        if await outlast_outages(partial(trial_pushes.claim_trial, redis, task.id)):
            try:
                result = _explain(await self._post(task))
            except InvalidTag:
                result = "not_sent", "The sender's sealing key does not open this VAPID key."
            except ValueError as error:
                result = "not_sent", str(error)
            await outlast_outages(partial(trial_pushes.note_outcome, redis, task.id, *result))

    async def _post(self, task: TrialTask) -> Answer:
        settings = self._settings
        origin, provider = service_of(task.endpoint, settings.extra_push_origins)
        key = await outlast_outages(partial(self._catalog.vapid_keys.get, task.vapid_key_id))
        if key is None or key.status == "revoked":
            raise ValueError("The subscriber's VAPID key is revoked.")
        plaintext = msgspec.json.encode({"trigger_id": trial_pushes.TRIGGER_PREFIX + task.id})
        if provider in settings.fresh_key_providers:
            body = encrypt_with_fresh_key(task.endpoint, task.p256dh, task.auth, plaintext)
        else:
            body = encrypt(task.sender_key, task.secret, plaintext)
        authorization = self._signer.authorization(key, origin, int(time.time()))
        headers = push_headers(authorization, trial_pushes.TTL_SECONDS, "high")
        options = Options.of(settings, provider)
        answers: asyncio.Queue[Answer] = asyncio.Queue()
        transport: Transport[None] = Transport(options, lambda _, answer: answers.put_nowait(answer))
        try:
            transport.post([(None, task.endpoint, headers, body)])
            return await answers.get()
        finally:
            transport.close()


def _explain(answer: Answer) -> tuple[str, str]:
    if not answer.status:
        if answer.was_sent:
            return "refused", "The push service gave no answer. The push may still arrive."
        return "not_sent", "The push service could not be reached."
    if answer.dropped:
        return "refused", "The push service took the push and dropped it."
    outcome, reason = judge_answer(answer.status)
    if outcome == "success":
        return "accepted", ""
    return "refused", f"The push service answered {answer.status}. {_MEANINGS[reason or outcome]}"
